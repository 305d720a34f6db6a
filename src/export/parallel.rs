//! The one parallel stage that every part of a film's pipeline uses.

use std::sync::mpsc;
use std::thread::{self, ScopedJoinHandle};

/// Runs `work` on several `items` at once, and gives `consume` the results in the items' order.
///
/// It works ahead of `consume` by one item for each core, but by no more than `most_ahead`, which
/// bounds its memory. `items` is read on a thread of its own, so stages in a row overlap.
pub(super) fn map_in_order<Item: Send, Done: Send, Outcome>(
    items: impl Iterator<Item = Item> + Send,
    most_ahead: usize,
    work: impl Fn(Item) -> Done + Sync,
    consume: impl FnOnce(&mut (dyn Iterator<Item = Done> + Send)) -> Outcome,
) -> Outcome {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let work = &work;
    thread::scope(|scope| {
        // One more worker waits to enter the queue.
        let (queue, workers) = mpsc::sync_channel(most_ahead.clamp(1, cores) - 1);
        // An item takes milliseconds and starting a thread takes microseconds, so there is no pool.
        let started = items.map(move |item| scope.spawn(move || work(item)));
        scope.spawn(move || started.map_while(|worker| queue.send(worker).ok()).count());
        consume(&mut workers.into_iter().map(join))
    })
}

/// Waits for a thread's result, and passes on its panic.
pub(super) fn join<T>(thread: ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

#[test]
fn results_keep_their_order_and_endless_items_are_read_only_a_little_ahead() {
    let mut read = 0;
    let items = (0..).inspect(|_| read += 1);
    let work = |item: u64| {
        thread::sleep(std::time::Duration::from_millis(item % 3));
        item
    };
    let results: Vec<_> = map_in_order(items, 2, work, |results| results.take(20).collect());
    assert_eq!(results, Vec::from_iter(0..20));
    assert!(read <= 20 + 2, "{read}");
}
