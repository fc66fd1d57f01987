//! Drives `mock_driver.c` as each vendor's library.

use std::ffi::c_int;
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use gk_gpu::{Architecture, Device, Entry, Error, Parameter, Vendor, median};
use gk_launch::{Argument, Launch};
use libloading::Library;
use tempfile::TempDir;

struct Mock {
    vendor: Vendor,
    path: PathBuf,
    library: Library,
    _folder: TempDir,
}

#[allow(unsafe_code)]
impl Mock {
    /// CUDA, HIP 5 and HIP 6, each with state of its own.
    fn all() -> Vec<Mock> {
        let build = |(vendor, flag)| {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("mock.so");
            let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/mock_driver.c");
            assert!(
                Command::new("cc")
                    .args(["-shared", "-fPIC", flag, source, "-o"])
                    .arg(&path)
                    .status()
                    .unwrap()
                    .success()
            );
            // SAFETY: the mock has no initializers.
            Mock { vendor, library: unsafe { Library::new(&path) }.unwrap(), path, _folder: folder }
        };
        let variants = [(Vendor::Nvidia, "-DCUDA"), (Vendor::Amd, "-DHIP=5"), (Vendor::Amd, "-DHIP=6")];
        if gk_testgen::tools::require("cc") { variants.map(build).into() } else { Vec::new() }
    }

    fn replace(&self, variable: &str, value: c_int) -> c_int {
        // SAFETY: the mock's variables are ints, and only this thread uses it.
        unsafe { self.library.get::<*mut c_int>(variable).unwrap().replace(value) }
    }

    fn open(&self) -> Result<Device, Error> {
        Device::open_library(self.vendor, self.path.as_ref())
    }

    fn add_five(&self, symbol: &str, data: &[u32], repeat: u32) -> Result<(Argument, Vec<Duration>), Error> {
        let places = [(0, 1, false), (8, 8, true), (16, 4, false)];
        let parameters = places.map(|(offset, size, is_written)| Parameter { offset, size, is_written }).into();
        let entry = Entry { symbol: symbol.to_owned(), group_size: [5, 6, 7], parameters };
        let mut arguments = [Argument::Scalar(5), words(data), Argument::Scalar(data.len() as u64)];
        let mut launch = Launch::new([2, 3, 4], &mut arguments);
        let times = self.open()?.run(b"image", &entry, &mut launch, NonZeroU32::new(repeat))?;
        Ok((arguments[1].clone(), times))
    }
}

fn words(values: &[u32]) -> Argument {
    Argument::Buffer(values.iter().flat_map(|value| value.to_le_bytes()).collect())
}

#[test]
fn the_device_names_its_architecture() {
    let amd = |name: &str| Architecture::Amd(name.to_owned());
    let expected = [Architecture::Nvidia { major: 8, minor: 6 }, amd("gfx90a"), amd("gfx1100")];
    for (mock, architecture) in Mock::all().iter().zip(expected) {
        let device = mock.open().unwrap();
        assert_eq!((device.name.as_str(), device.architecture), ("Mock GPU", architecture));
    }
}

#[test]
fn repeated_runs_are_timed_alone_and_give_the_results_of_one() {
    for mock in Mock::all() {
        assert_eq!(mock.add_five("add", &[1, 2], 0), Ok((words(&[6, 7]), vec![])));
        assert_eq!(mock.add_five("add", &[], 0), Ok((words(&[]), vec![])));
        let (data, times) = mock.add_five("add", &[1, 2], 100).unwrap();
        assert_eq!(data, words(&[6, 7]));
        assert_eq!(times, (2..=101).map(Duration::from_millis).collect::<Vec<_>>());
        assert_eq!(median(times), Some(Duration::from_micros(51_500)));
    }
}

#[test]
fn a_failure_of_any_call_is_named_and_leaks_nothing() {
    for mock in Mock::all() {
        mock.add_five("add", &[1], 2).unwrap();
        let calls = mock.replace("mock_calls", 0);
        assert!(calls > 30);
        for failing in 1..=calls {
            mock.replace("mock_calls", 0);
            mock.replace("mock_fail_at", failing);
            let message = mock.add_five("add", &[1], 2).unwrap_err().to_string();
            let prefix = if mock.vendor == Vendor::Nvidia { "cu" } else { "hip" };
            assert!(message.starts_with(prefix) && message.ends_with(" failed with INJECTED (999)"), "{message}");
            assert_eq!(mock.replace("mock_live", 0), 0, "{message}");
        }
    }
}

#[test]
fn errors_say_what_the_driver_said() {
    let Some(cuda) = Mock::all().into_iter().next() else { return };
    let entry = Entry { symbol: "add".to_owned(), group_size: [1; 3], parameters: Vec::new() };
    let rejected = cuda.open().unwrap().run(b"junk", &entry, &mut Launch::new([1; 3], &mut []), None).unwrap_err();
    assert_eq!(rejected.to_string(), "cuModuleLoadDataEx failed with INVALID_IMAGE (200)\nline 1: junk");
    let missing = cuda.add_five("subtract", &[1], 0).unwrap_err();
    assert_eq!(missing.to_string(), "cuModuleGetFunction failed with NOT_FOUND (500)");
    assert_eq!(Device::open_library(Vendor::Amd, cuda.path.as_ref()).err(), Some(Error::MissingFunction("hipInit")));
    let absent = Device::open_library(Vendor::Amd, cuda.path.with_extension("absent").as_ref());
    assert_eq!(absent.err(), Some(Error::NotInstalled(Vendor::Amd)));
}
