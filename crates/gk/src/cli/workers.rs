//! Threads that start when there is first enough work for them.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::Program;
use crate::program::KernelId;

/// A file with less text than this compiles sooner than threads start.
const PARALLEL_BYTES: usize = 4096;
/// What the main thread usually has.
const STACK_BYTES: usize = 8 << 20;
const MOST_THREADS: usize = 256;

pub struct Workers {
    jobs: Option<NonZeroUsize>,
    pool: Option<ThreadPool>,
}

impl Workers {
    /// Without a number of jobs, there is one for each core.
    pub fn new(jobs: Option<NonZeroUsize>) -> Self {
        Workers { jobs, pool: None }
    }

    /// Does the front end's work ahead of the diagnostics, which one thread gathers. It stops where they would.
    pub fn lower(&mut self, program: &Program, kernels: &[KernelId]) {
        if self.pool_for(program, kernels).is_none() {
            return;
        }
        let size = AtomicU64::new(0);
        self.map(program, kernels, |program, kernel| {
            if let KernelId::Item(item) = kernel
                && size.load(Ordering::Relaxed) <= gk_db::MAX_FILE_CODE_SIZE
            {
                size.fetch_add(gk_db::lowered(&program.db, item).size, Ordering::Relaxed);
            }
        });
    }

    /// The results are in the order of the kernels.
    pub fn map<T: Send>(
        &mut self,
        program: &Program,
        kernels: &[KernelId],
        work: impl Fn(&Program, KernelId) -> T + Sync,
    ) -> Vec<T> {
        let Some(pool) = self.pool_for(program, kernels) else {
            return kernels.iter().map(|&kernel| work(program, kernel)).collect();
        };
        let (fork, work) = (Fork(program.fork()), &work);
        pool.install(move || kernels.par_iter().map_with(fork, |fork, &kernel| work(&fork.0, kernel)).collect())
    }

    /// `None` if one thread is best, or if no more can be started.
    fn pool_for(&mut self, program: &Program, kernels: &[KernelId]) -> Option<&ThreadPool> {
        if kernels.len() < 2 || program.text().len() < PARALLEL_BYTES {
            return None;
        }
        let jobs = *self.jobs.get_or_insert_with(|| std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN));
        if self.pool.is_none() && jobs.get() > 1 {
            let builder = ThreadPoolBuilder::new().num_threads(jobs.get().min(MOST_THREADS)).stack_size(STACK_BYTES);
            self.pool = builder.build().ok();
        }
        self.pool.as_ref()
    }
}

/// A worker's own handle on a program.
struct Fork(Program);

impl Clone for Fork {
    fn clone(&self) -> Self {
        Fork(self.0.fork())
    }
}
