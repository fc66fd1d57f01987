//! Threads that start when there is first enough work for them.

use std::num::NonZeroUsize;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::Program;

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

    /// The results are in the order of the tasks.
    pub fn map<Task: Copy + Sync, T: Send>(
        &mut self,
        program: &Program,
        tasks: &[Task],
        work: impl Fn(&Program, Task) -> T + Sync,
    ) -> Vec<T> {
        let Some(pool) = self.pool_for(program, tasks.len()) else {
            return tasks.iter().map(|&task| work(program, task)).collect();
        };
        let (fork, work) = (Fork(program.fork()), &work);
        pool.install(move || tasks.par_iter().map_with(fork, |fork, &task| work(&fork.0, task)).collect())
    }

    /// `None` if one thread is best, or if no more can be started.
    fn pool_for(&mut self, program: &Program, tasks: usize) -> Option<&ThreadPool> {
        if tasks < 2 || program.text().len() < PARALLEL_BYTES {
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
