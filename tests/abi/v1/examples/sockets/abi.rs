//! The required part of gharial's provider ABI. The C headers under gharial/abi give each call's rules.
#![allow(dead_code)]

use std::ffi::c_void;
use std::os::raw::c_char;

pub const ABI_VERSION: u32 = 1;
pub const NOW: u64 = u64::MAX;

pub type Status = i32;
pub const OK: Status = 0;
pub const FAILED: Status = 2;
pub const UNAVAILABLE: Status = 3;

pub const VALUE_INTEGER: u32 = 0;
pub const VALUE_MISSING: u32 = 2;

#[repr(C)]
#[derive(Default)]
pub struct Value {
    pub counter: u32,
    pub instance: u32,
    pub pid: i32,
    pub tid: i32,
    pub kind: u32,
    pub flags: u32,
    /// A float goes here as its bits.
    pub integer: i64,
}

#[repr(C)]
pub struct Host {
    pub size: u32,
    pub abi_version: u32,
    pub host_data: *mut c_void,
    pub root: *const c_char,
    pub get_extension: unsafe extern "C" fn(&Host, *const c_char) -> *const c_void,
    pub now: unsafe extern "C" fn(&Host) -> u64,
    pub log: unsafe extern "C" fn(&Host, u32, *const c_char),
    pub set_reason: unsafe extern "C" fn(&Host, *const c_char),
    pub add_events: unsafe extern "C" fn(&Host, *const c_char, *const c_char),
    pub withdraw_counter: unsafe extern "C" fn(&Host, *const c_char, *const c_char),
    pub emit: unsafe extern "C" fn(&Host, u64, *const Value, u32),
}

#[repr(C)]
pub struct Counter {
    pub size: u32,
    pub flags: u32,
    pub event_code: u64,
    pub sample_period: u64,
    pub name: *const c_char,
    pub attributes: *const c_void,
    pub attribute_count: u32,
    pub grant: u32,
    pub total_bits: u32,
    pub reserved: u32,
    pub reason: *const c_char,
}

#[repr(C)]
pub struct Request {
    pub size: u32,
    pub flags: u32,
    pub rate: f64,
    pub counters: *const *mut Counter,
    pub pids: *const i32,
    pub counter_count: u32,
    pub pid_count: u32,
}

#[repr(C)]
pub struct Provider {
    pub size: u32,
    pub abi_version: u32,
    pub title: *const c_char,
    pub version: *const c_char,
    pub flags: u32,
    pub reserved: u32,
    pub default_rate: f64,
    pub create: Option<unsafe extern "C" fn(&Host) -> *mut c_void>,
    pub destroy: Option<unsafe extern "C" fn(*mut c_void, &Host)>,
    pub probe: Option<unsafe extern "C" fn(*mut c_void, &Host) -> Status>,
    pub describe: unsafe extern "C" fn(*mut c_void, &Host) -> Status,
    pub open: Option<unsafe extern "C" fn(*mut c_void, &Host, &mut Request) -> Status>,
    pub read: unsafe extern "C" fn(*mut c_void, &Host) -> Status,
    pub close: Option<unsafe extern "C" fn(*mut c_void, &Host)>,
    pub get_extension: Option<unsafe extern "C" fn(*const c_char) -> *const c_void>,
}

// Its pointers are to constants.
unsafe impl Sync for Provider {}
