//! The journal's real memory: the heap by a counting allocator, and the GPU's by wgpu's report.
//! It is a program of its own, so that no other test's allocations are counted.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use liquide::{Event, Gpu, Player, Settings, Tool};

static HEAP_BYTES: AtomicUsize = AtomicUsize::new(0);

struct Counting;

// SAFETY: each call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        HEAP_BYTES.fetch_add(layout.size(), Ordering::Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HEAP_BYTES.fetch_sub(layout.size(), Ordering::Relaxed);
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn undo_takes_at_most_128_mb_of_the_gpu_and_256_mb_of_ram() {
    let instance = wgpu::Instance::default();
    let adapter =
        pollster::block_on(instance.request_adapter(&wgpu::RequestAdapterOptions::default()));
    let adapter = adapter.expect("GPU tests need an adapter; lavapipe will do");
    let (device, queue) =
        pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor::default())).unwrap();
    let mut settings = Settings::default();
    for (key, value) in [("preset", "ink"), ("quality", "full")] {
        settings.set(key, value).unwrap();
    }
    let mut player = Player::new(&Gpu::new(device.clone(), queue), [160, 90], settings, 1);
    let measure = || {
        device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        let report = device.generate_allocator_report().expect("the backend reports its memory");
        [report.total_allocated_bytes as usize, HEAP_BYTES.load(Ordering::Relaxed)]
    };
    let (mut first, mut most) = (None, [0, 0]);
    for stroke in 0..50 {
        let position = [0.02 * stroke as f32, 0.5];
        player.send(Event::Press { pointer: 0, position, pressure: 1.0, tool: Tool::Paint });
        player.refresh(stroke * Duration::from_millis(17));
        player.send(Event::Release { pointer: 0 });
        let now = measure();
        let first = first.get_or_insert(now);
        most = [0, 1].map(|kind| most[kind].max(now[kind].saturating_sub(first[kind])));
    }
    let [on_gpu, in_ram] = most;
    assert!((64_000_000..=128_000_000).contains(&on_gpu), "{on_gpu} bytes on the GPU");
    assert!((128_000_000..=256_000_000).contains(&in_ram), "{in_ram} bytes in RAM");
}
