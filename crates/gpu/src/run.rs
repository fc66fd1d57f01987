//! One launch, from the host's buffers and back.

use std::num::NonZeroU32;
use std::time::Duration;

use gk_launch::{Argument, Launch};

use crate::driver::{Handle, MemoryKind};
use crate::{Device, Error};

/// How many timed runs are queued before the first is waited for. While the device has a backlog, the host's time to
/// launch stays out of the figures.
const RUNS_IN_FLIGHT: usize = 64;

/// What a launch must know of a kernel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub symbol: String,
    pub group_size: [u32; 3],
    pub parameters: Vec<Parameter>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parameter {
    /// Its place in the argument block, and the bytes that it takes there: at most 8.
    pub offset: u32,
    pub size: u32,
    /// Whether it is a buffer that the kernel may change.
    pub is_written: bool,
}

impl Device {
    /// Runs the kernel, and leaves its results in the launch's buffers. `image` is PTX text or a cubin for NVIDIA, and
    /// a code object for AMD.
    ///
    /// With `repeat`, the first run only warms the device, and that many more are timed. Each starts from the same
    /// contents, so the results are those of one run.
    pub fn run(
        &self,
        image: &[u8],
        entry: &Entry,
        launch: &mut Launch<'_>,
        repeat: Option<NonZeroU32>,
    ) -> Result<Vec<Duration>, Error> {
        assert_eq!(entry.parameters.len(), launch.arguments.len(), "each parameter takes one argument");
        let driver = &self.driver;
        let module = driver.load_module(image)?;
        let kernel = driver.kernel(&module, &entry.symbol)?;
        let mut block = Vec::new();
        let mut buffers = Vec::new();
        for (parameter, argument) in entry.parameters.iter().zip(launch.arguments.iter_mut()) {
            let bits = match argument {
                Argument::Scalar(bits) => *bits,
                Argument::Buffer(host) => {
                    let device = self.upload(host)?;
                    let (address, is_written) = (device.address(), parameter.is_written && !host.is_empty());
                    let original = (is_written && repeat.is_some()).then(|| self.upload(host)).transpose()?;
                    buffers.push(Buffer { host, device, original, is_written });
                    address
                }
            };
            block.resize(parameter.offset as usize, 0);
            block.extend_from_slice(&bits.to_le_bytes()[..parameter.size as usize]);
        }

        // The drivers refuse an empty grid, in which there is nothing to run.
        let (groups, is_empty) = (launch.groups, launch.groups.contains(&0));
        let start_kernel = || if is_empty { Ok(()) } else { driver.launch(kernel, groups, entry.group_size, &block) };
        start_kernel()?;
        let mut times = Vec::new();
        let runs = repeat.map_or(0, |runs| runs.get() as usize);
        while times.len() < runs {
            let events = (times.len()..runs).take(RUNS_IN_FLIGHT).map(|_| Ok([driver.event()?, driver.event()?]));
            let events = events.collect::<Result<Vec<_>, Error>>()?;
            for [start, end] in &events {
                for Buffer { host, device, original, .. } in &buffers {
                    original.iter().try_for_each(|original| driver.copy(device, original, host.len()))?;
                }
                driver.record(start)?;
                start_kernel()?;
                driver.record(end)?;
            }
            for [start, end] in events {
                times.push(driver.time_between(&start, &end)?);
                start.release().and(end.release())?;
            }
        }

        driver.finish()?;
        for Buffer { host, device, original, is_written } in buffers {
            if is_written {
                driver.download(host, &device)?;
            }
            original.into_iter().chain([device]).try_for_each(Handle::release)?;
        }
        module.release().map(|()| times)
    }

    fn upload(&self, contents: &[u8]) -> Result<Handle<'_, MemoryKind>, Error> {
        let memory = self.driver.allocate(contents.len())?;
        if !contents.is_empty() {
            self.driver.upload(&memory, contents)?;
        }
        Ok(memory)
    }
}

struct Buffer<'a> {
    host: &'a mut [u8],
    device: Handle<'a, MemoryKind>,
    /// What `device` is reset to before each timed run.
    original: Option<Handle<'a, MemoryKind>>,
    is_written: bool,
}

/// `None` if there are no times.
pub fn median(mut times: Vec<Duration>) -> Option<Duration> {
    times.sort_unstable();
    Some((*times.get(times.len() / 2)? + times[(times.len() - 1) / 2]) / 2)
}
