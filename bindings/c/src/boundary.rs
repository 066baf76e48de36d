//! What every call does at the boundary: it checks its pointers, and turns an error or a panic into a result.

use sparrer_runtime::game::{Error, Result};
use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Stands for no goal, item or leader.
pub const SPARRER_NONE: u32 = 0xFFFF_FFFF;

/// What a call gives.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SparrerResult {
    SparrerOk = 0,
    SparrerError = 1,
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Why the last call that failed on this thread did so. It lasts until another fails, and is never null.
#[unsafe(no_mangle)]
pub extern "C" fn sparrer_error() -> *const c_char {
    LAST_ERROR.try_with(|error| error.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

#[inline(always)]
pub fn guarded(work: impl FnOnce() -> Result<()>) -> SparrerResult {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(())) => SparrerResult::SparrerOk,
        Ok(Err(error)) => fail(&error.to_string()),
        Err(panic) => {
            let cause =
                panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            fail(&format!("this is a bug in Sparrer: {}", cause.unwrap_or_default()))
        }
    }
}

#[cold]
fn fail(message: &str) -> SparrerResult {
    // A thread that is ending may have lost its place for this.
    _ = LAST_ERROR.try_with(|error| error.replace(c_text(message)));
    SparrerResult::SparrerError
}

pub fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', " ")).unwrap_or_default()
}

#[inline]
fn check<T>(pointer: *const T, name: &str) -> Result<()> {
    #[cold]
    fn refusal(name: &str, is_null: bool) -> Error {
        Error::new(format!("`{name}` is {}", if is_null { "a null pointer" } else { "not aligned" }))
    }
    if pointer.is_null() || !pointer.is_aligned() { Err(refusal(name, pointer.is_null())) } else { Ok(()) }
}

#[inline]
pub unsafe fn shared<'a, T>(pointer: *const T, name: &str) -> Result<&'a T> {
    check(pointer, name).map(|()| unsafe { &*pointer })
}

#[inline]
pub unsafe fn exclusive<'a, T>(pointer: *mut T, name: &str) -> Result<&'a mut T> {
    check(pointer, name).map(|()| unsafe { &mut *pointer })
}

/// Where an answer goes. It holds `empty` until then, so a call that fails leaves nothing to be misread.
#[inline]
pub unsafe fn answer<'a, T>(pointer: *mut T, name: &str, empty: T) -> Result<&'a mut T> {
    check(pointer, name)?;
    unsafe {
        pointer.write(empty);
        Ok(&mut *pointer)
    }
}

#[inline]
pub unsafe fn array<'a, T>(pointer: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(Error::new(format!("`{name}` cannot have {count} elements")));
    }
    check(pointer, name).map(|()| unsafe { std::slice::from_raw_parts(pointer, count) })
}

pub unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str> {
    check(pointer, name)?;
    unsafe { CStr::from_ptr(pointer) }.to_str().map_err(|_| Error::new(format!("`{name}` is not UTF-8")))
}

/// Keeps a text, and gives its address.
pub fn lend(keeper: &mut CString, text: &str) -> *const c_char {
    *keeper = c_text(text);
    keeper.as_ptr()
}

pub fn hand_over<T>(value: T) -> *mut T {
    Box::into_raw(Box::new(value))
}

pub unsafe fn take_back<T>(pointer: *mut T) {
    if !pointer.is_null() {
        drop(unsafe { Box::from_raw(pointer) });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error() {
        assert_eq!(guarded(|| panic!("on {}", "purpose".to_owned())), SparrerResult::SparrerError);
        assert_eq!(unsafe { CStr::from_ptr(sparrer_error()) }, c"this is a bug in Sparrer: on purpose");
    }
}
