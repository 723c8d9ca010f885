<?xml version="1.0" encoding="UTF-8"?>
<session version="1" call_stack_unwinding="yes" exclude_kernel_events="yes" sample_rate="low" buffer_mode="small"
         duration="0" capture_command="three_quarters 100"/>
