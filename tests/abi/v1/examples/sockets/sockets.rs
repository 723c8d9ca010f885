//! A provider in Rust, with no crates: the sockets in use, from /proc/net/sockstat.

mod abi;

use abi::{Host, Provider, Request, Status, Value};
use std::ffi::{c_void, CStr, CString};
use std::os::unix::ffi::OsStrExt;
use std::panic::{catch_unwind, AssertUnwindSafe};

const EVENTS: &str = "<events><category name='Sockets'>
  <event counter='sockets_all' title='Sockets' name='All' class='absolute' default='yes'/>
  <event counter='sockets_tcp' title='Sockets' name='TCP' class='absolute' default='yes'/>
  <event counter='sockets_udp' title='Sockets' name='UDP' class='absolute' default='yes'/>
</category></events>\0";

/// For each counter in the request, the word that opens its line.
type Lines = Vec<&'static str>;

fn read_sockstat(host: &Host) -> Result<String, String> {
    let path = [unsafe { CStr::from_ptr(host.root) }.to_bytes(), b"/proc/net/sockstat"].concat();
    std::fs::read_to_string(std::ffi::OsStr::from_bytes(&path))
        .map_err(|error| format!("cannot read /proc/net/sockstat: {error}"))
}

/// A line is like "TCP: inuse 4 orphan 0".
fn count_on_line(text: &str, word: &str) -> Option<i64> {
    let line = text.lines().find(|line| line.starts_with(word))?;
    line.split_whitespace().nth(2)?.parse().ok()
}

/// Turns an error into a status and its reason. No panic may cross the ABI.
fn answer(host: &Host, on_error: Status, call: impl FnOnce() -> Result<(), String>) -> Status {
    let (status, reason) = match catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(())) => return abi::OK,
        Ok(Err(reason)) => (on_error, reason),
        Err(_) => (abi::FAILED, "it panicked".to_string()),
    };
    let reason = CString::new(reason).unwrap_or_default();
    unsafe { (host.set_reason)(host, reason.as_ptr()) };
    status
}

unsafe extern "C" fn create(_host: &Host) -> *mut c_void {
    Box::into_raw(Box::new(Lines::new())).cast()
}

unsafe extern "C" fn destroy(state: *mut c_void, _host: &Host) {
    drop(Box::from_raw(state.cast::<Lines>()));
}

unsafe extern "C" fn probe(_state: *mut c_void, host: &Host) -> Status {
    answer(host, abi::UNAVAILABLE, || read_sockstat(host).map(drop))
}

unsafe extern "C" fn describe(_state: *mut c_void, host: &Host) -> Status {
    (host.add_events)(host, b"sockets.rs\0".as_ptr().cast(), EVENTS.as_ptr().cast());
    abi::OK
}

unsafe extern "C" fn open(state: *mut c_void, host: &Host, request: &mut Request) -> Status {
    answer(host, abi::FAILED, || {
        let line_of = |index| match CStr::from_ptr((**request.counters.add(index)).name).to_bytes() {
            b"sockets_tcp" => "TCP:",
            b"sockets_udp" => "UDP:",
            _ => "sockets:",
        };
        *state.cast::<Lines>() = (0..request.counter_count as usize).map(line_of).collect();
        Ok(())
    })
}

unsafe extern "C" fn read(state: *mut c_void, host: &Host) -> Status {
    answer(host, abi::FAILED, || {
        let text = read_sockstat(host)?;
        for (counter, word) in (0..).zip(&*state.cast::<Lines>()) {
            let count = count_on_line(&text, word);
            let kind = if count.is_some() { abi::VALUE_INTEGER } else { abi::VALUE_MISSING };
            let value = Value { counter, kind, integer: count.unwrap_or(0), ..Value::default() };
            (host.emit)(host, abi::NOW, &value, 1);
        }
        Ok(())
    })
}

#[no_mangle]
pub extern "C" fn gharial_entry() -> &'static Provider {
    static TABLE: Provider = Provider {
        size: std::mem::size_of::<Provider>() as u32,
        abi_version: abi::ABI_VERSION,
        title: b"Sockets in use\0".as_ptr().cast(),
        version: b"1.0\0".as_ptr().cast(),
        flags: 0,
        reserved: 0,
        default_rate: 0.0,
        create: Some(create),
        destroy: Some(destroy),
        probe: Some(probe),
        describe,
        open: Some(open),
        read,
        close: None,
        get_extension: None,
    };
    &TABLE
}
