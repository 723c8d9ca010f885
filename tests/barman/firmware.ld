/* For both boards; the linker is given CODE_START. QEMU loads every section in place, into memory that is zero. */
ENTRY(reset)
SECTIONS {
    . = CODE_START;
    .text : { KEEP(*(.start)) *(.text*) }
    .rodata : { *(.rodata*) }
    . = CODE_START + 0x100000;
    .data : { *(.data*) }
    .bss : { *(.bss*) *(COMMON) }
    stack_top = CODE_START + 0x400000;
    /DISCARD/ : { *(.ARM.exidx*) *(.eh_frame*) *(.note*) }
}
