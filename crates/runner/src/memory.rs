//! Keeps jobs within the memory that this process may have.

use std::cell::LazyCell;

use rayon::prelude::*;
use rosenblatt::{Error, Options, Result, Samples, wording};

/// A job this small is not worth asking the system about.
const TRIFLING: u64 = 16 << 20;
/// Small jobs are begun together until they need this much.
const BATCH_BYTES: u64 = 32 << 20;
/// Jobs take unequal times, so a batch has several for each thread if there is room.
const JOBS_A_THREAD: usize = 4;

/// Refuses a run whose size shows that it cannot fit.
pub fn require_memory(samples: &Samples, options: &Options) -> Result<()> {
    let needed = options.memory_needed(samples)?;
    match (needed > TRIFLING).then(room) {
        Some(room) if needed > room => Err(Error::TooLarge {
            what: wording!("the memory needed, in MB,", "所需内存（MB）"),
            size: (needed >> 20).into(),
            limit: (room >> 20).into(),
            remedy: wording!(
                "use fewer classes or features or a lower degree, or allow more memory",
                "请减少类别或特征、降低次数，或提供更多内存"
            ),
        }),
        _ => Ok(()),
    }
}

/// Does jobs in parallel and gives their results in order. It begins only as many at once as fit
/// in memory, and begins no more until their results have been taken.
pub(crate) fn in_batches<J: Send, T: Send>(
    jobs: impl Iterator<Item = J>,
    bytes: impl Fn(&J) -> Result<u64>,
    work: impl Fn(J) -> T + Sync,
) -> impl Iterator<Item = T> {
    let (mut jobs, room) = (jobs.peekable(), LazyCell::new(room));
    // A job that cannot be sized will be refused as it begins.
    let bytes = move |job: &J| bytes(job).unwrap_or(0);
    let enough = JOBS_A_THREAD * rayon::current_num_threads();
    let next_batch = move || {
        let mut batch = vec![jobs.next()?];
        let mut needed = bytes(&batch[0]);
        while let Some(job) = jobs.next_if(|job| {
            needed = needed.saturating_add(bytes(job));
            let fits = needed <= TRIFLING || needed <= *room;
            fits && (needed <= BATCH_BYTES || batch.len() < enough)
        }) {
            batch.push(job);
        }
        Some(batch.into_par_iter().map(&work).collect::<Vec<_>>())
    };
    std::iter::from_fn(next_batch).flatten()
}

/// How many more bytes this process could have, under the machine's, a container's and its own
/// limits.
#[cfg(not(target_family = "wasm"))]
fn room() -> u64 {
    use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

    let mut system = System::new();
    system.refresh_memory();
    #[cfg_attr(not(unix), expect(unused_variables))]
    let (resident, mapped) = sysinfo::get_current_pid().map_or((0, 0), |pid| {
        let memory = ProcessRefreshKind::nothing().with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, memory);
        system.process(pid).map_or((0, 0), |own| (own.memory(), own.virtual_memory()))
    });
    let physical = match system.cgroup_limits() {
        Some(group) => group.total_memory + group.free_swap,
        None if system.total_memory() == 0 => u64::MAX,
        None => system.total_memory() + system.total_swap(),
    };
    let room = physical.saturating_sub(resident);
    #[cfg(unix)]
    let room = [rlimit::Resource::AS, rlimit::Resource::DATA]
        .iter()
        .flat_map(|resource| resource.get_soft())
        .fold(room, |room, limit| room.min(limit.saturating_sub(mapped)));
    room
}

#[cfg(target_family = "wasm")]
fn room() -> u64 {
    usize::MAX as u64
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    use super::*;

    #[test]
    fn jobs_that_do_not_fit_together_take_turns() {
        for (bytes, at_once) in [(1, 5), (u64::MAX / 2, 1)] {
            let begun = AtomicUsize::new(0);
            let work = |job| (job, begun.fetch_add(1, Relaxed)).0;
            let mut results = in_batches(0..5, |_| Ok(bytes), work);
            assert_eq!((results.next(), begun.load(Relaxed)), (Some(0), at_once));
            assert!(results.eq(1..5));
        }
    }
}
