//! The standard allocator, made to take memory in large steps.
//!
//! By itself it grows the module's memory 64 KiB at a time, and each step can make the JavaScript
//! engine collect its garbage. A large state then costs more than its size.

#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::arch::wasm32::memory_size;
use std::sync::atomic::{AtomicUsize, Ordering};

const PAGE: usize = 1 << 16;

#[global_allocator]
static ALLOCATOR: Striding = Striding { pages: AtomicUsize::new(0) };

struct Striding {
    pages: AtomicUsize,
}

// SAFETY: every request goes to `System` unchanged.
unsafe impl GlobalAlloc for Striding {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        self.stride();
        // SAFETY: the caller's promises are those that `System` needs, here and below.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        unsafe { System.realloc(block, layout, size) }
    }
}

impl Striding {
    /// If the memory has grown, this adds a quarter, which `System` keeps once it is freed. Pages
    /// that are never touched take no real memory.
    fn stride(&self) {
        let pages = memory_size::<0>();
        if pages == self.pages.load(Ordering::Relaxed) {
            return;
        }
        if let Ok(spare) = Layout::array::<u8>((pages / 4 + 1) * PAGE) {
            // SAFETY: the size is not zero, and the block is freed with its own layout.
            unsafe {
                let block = std::hint::black_box(System.alloc(spare));
                if !block.is_null() {
                    System.dealloc(block, spare);
                }
            }
        }
        self.pages.store(memory_size::<0>(), Ordering::Relaxed);
    }
}
