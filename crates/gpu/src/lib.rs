//! Runs compiled kernels on a real GPU, through the CUDA driver or the HIP runtime. Either is loaded when first asked
//! for, so nothing is needed to build.
//!
//! `driver` holds the two vendors' entry points behind one set of safe calls, and all of the `unsafe` code. `run`
//! copies a launch's buffers, packs its arguments and times it.

#[allow(unsafe_code)]
mod driver;
mod run;

use std::ffi::OsStr;
use std::fmt;

pub use run::{Entry, Parameter, median};

use driver::Driver;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vendor {
    Nvidia,
    Amd,
}

impl Vendor {
    /// The names that the vendor's library goes by, newest first.
    fn libraries(self) -> &'static [&'static str] {
        match (self, cfg!(windows)) {
            (Vendor::Nvidia, false) => &["libcuda.so.1"],
            (Vendor::Nvidia, true) => &["nvcuda.dll"],
            (Vendor::Amd, false) => {
                &["libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5", "/opt/rocm/lib/libamdhip64.so"]
            }
            (Vendor::Amd, true) => &["amdhip64_7.dll", "amdhip64_6.dll", "amdhip64.dll"],
        }
    }
}

impl fmt::Display for Vendor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Vendor::Nvidia => "the CUDA driver",
            Vendor::Amd => "the HIP runtime",
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Architecture {
    /// The compute capability.
    Nvidia { major: u32, minor: u32 },
    /// Such as `gfx90a`, without the features that follow it.
    Amd(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// Why each vendor has none to offer.
    NoGpu(Vec<Error>),
    NotInstalled(Vendor),
    MissingFunction(&'static str),
    /// A call failed. `log` is what the driver's compiler said, if anything.
    Status {
        function: &'static str,
        code: i32,
        name: String,
        log: String,
    },
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::NoGpu(reasons) => {
                let reasons: Vec<String> = reasons.iter().map(Error::to_string).collect();
                write!(f, "no GPU was found: {}", reasons.join(", and "))
            }
            Error::NotInstalled(vendor) => write!(f, "{vendor} is not installed"),
            Error::MissingFunction(function) => write!(f, "the GPU's driver has no function {function}"),
            Error::Status { function, code, name, log } => {
                write!(f, "{function} failed with {name} ({code})")?;
                log.lines().try_for_each(|line| write!(f, "\n{line}"))
            }
        }
    }
}

impl std::error::Error for Error {}

/// The first GPU that a driver lists. `CUDA_VISIBLE_DEVICES` and `HIP_VISIBLE_DEVICES` change which that is.
pub struct Device {
    driver: Driver,
    pub name: String,
    pub architecture: Architecture,
}

impl Device {
    /// Looks for an NVIDIA GPU, then for an AMD one.
    pub fn open() -> Result<Device, Error> {
        let mut reasons = Vec::new();
        for vendor in [Vendor::Nvidia, Vendor::Amd] {
            let mut attempts = vendor.libraries().iter().map(|library| Device::open_library(vendor, library.as_ref()));
            let absent = Error::NotInstalled(vendor);
            match attempts.find(|attempt| attempt.as_ref().err() != Some(&absent)).unwrap_or(Err(absent)) {
                Ok(device) => return Ok(device),
                Err(reason) => reasons.push(reason),
            }
        }
        Err(Error::NoGpu(reasons))
    }

    /// Uses one library, which must be that vendor's.
    pub fn open_library(vendor: Vendor, library: &OsStr) -> Result<Device, Error> {
        let driver = Driver::open(vendor, library)?;
        Ok(Device { name: driver.device_name()?, architecture: driver.architecture()?, driver })
    }
}
