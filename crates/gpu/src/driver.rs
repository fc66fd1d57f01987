//! The CUDA driver and the HIP runtime. HIP copies CUDA's signatures, so one table holds both.
//!
//! The signatures and constants are those of `cuda.h` and `hip_runtime_api.h`. All work goes to the default stream,
//! which runs it in order.

use std::ffi::{CStr, CString, OsStr, c_char, c_int, c_uint, c_void};
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ptr::{null, null_mut};
use std::time::Duration;

use libloading::Library;

use crate::{Architecture, Error, Vendor};

type Status = c_int;
/// A module, function, event, stream or context, or an address on the device.
type Raw = *mut c_void;
type Release = unsafe extern "C" fn(Raw) -> Status;

const FIRST_DEVICE: c_int = 0;
const DEFAULT_STREAM: Raw = null_mut();

/// An entry point, with its name for errors.
#[derive(Clone, Copy)]
struct Function<F> {
    name: &'static str,
    pointer: F,
}

/// # Safety
/// `F` must be the function's signature.
unsafe fn find<F: Copy>(library: &Library, name: &'static str) -> Result<Function<F>, Error> {
    let symbol = unsafe { library.get::<F>(name) }.map_err(|_| Error::MissingFunction(name))?;
    Ok(Function { name, pointer: *symbol })
}

macro_rules! functions {
    ($($field:ident = $cuda:literal | $hip:literal ($($argument:ty),*);)*) => {
        struct Functions {
            $($field: Function<unsafe extern "C" fn($($argument),*) -> Status>,)*
        }

        impl Functions {
            fn find(vendor: Vendor, library: &Library) -> Result<Self, Error> {
                // SAFETY: the table gives each function's signature.
                unsafe {
                    Ok(Functions { $($field: find(library, if vendor == Vendor::Nvidia { $cuda } else { $hip })?,)* })
                }
            }
        }
    };
}

functions! {
    init = "cuInit" | "hipInit" (c_uint);
    get_device = "cuDeviceGet" | "hipDeviceGet" (*mut c_int, c_int);
    get_name = "cuDeviceGetName" | "hipDeviceGetName" (*mut c_char, c_int, c_int);
    load_module = "cuModuleLoadDataEx" | "hipModuleLoadDataEx" (*mut Raw, *const u8, c_uint, *mut c_int, *mut Raw);
    unload_module = "cuModuleUnload" | "hipModuleUnload" (Raw);
    get_function = "cuModuleGetFunction" | "hipModuleGetFunction" (*mut Raw, Raw, *const c_char);
    allocate = "cuMemAlloc_v2" | "hipMalloc" (*mut Raw, usize);
    free = "cuMemFree_v2" | "hipFree" (Raw);
    upload = "cuMemcpyHtoD_v2" | "hipMemcpyHtoD" (Raw, *const u8, usize);
    download = "cuMemcpyDtoH_v2" | "hipMemcpyDtoH" (*mut u8, Raw, usize);
    copy = "cuMemcpyDtoDAsync_v2" | "hipMemcpyDtoDAsync" (Raw, Raw, usize, Raw);
    launch = "cuLaunchKernel" | "hipModuleLaunchKernel"
        (Raw, c_uint, c_uint, c_uint, c_uint, c_uint, c_uint, c_uint, Raw, *mut Raw, *mut Raw);
    finish = "cuCtxSynchronize" | "hipDeviceSynchronize" ();
    create_event = "cuEventCreate" | "hipEventCreateWithFlags" (*mut Raw, c_uint);
    destroy_event = "cuEventDestroy_v2" | "hipEventDestroy" (Raw);
    record_event = "cuEventRecord" | "hipEventRecord" (Raw, Raw);
    wait_for_event = "cuEventSynchronize" | "hipEventSynchronize" (Raw);
    elapsed = "cuEventElapsedTime" | "hipEventElapsedTime" (*mut f32, Raw, Raw);
}

/// Calls an entry point and checks its status. Each use must meet the function's demands on its arguments.
macro_rules! call {
    ($driver:expr, $function:expr $(, $argument:expr)*) => {{
        let function = $function;
        $driver.check(function.name, unsafe { (function.pointer)($($argument),*) })
    }};
}

pub(crate) struct ModuleKind;
pub(crate) struct MemoryKind;
pub(crate) struct EventKind;

/// Something of the driver's, given back when dropped.
pub(crate) struct Handle<'d, Kind> {
    raw: Raw,
    release: Function<Release>,
    driver: &'d Driver,
    kind: PhantomData<Kind>,
}

impl<Kind> Handle<'_, Kind> {
    pub(crate) fn release(self) -> Result<(), Error> {
        let handle = ManuallyDrop::new(self);
        call!(handle.driver, handle.release, handle.raw)
    }
}

impl<Kind> Drop for Handle<'_, Kind> {
    /// A failure here follows an earlier one, which is on its way to the caller.
    fn drop(&mut self) {
        let _ = call!(self.driver, self.release, self.raw);
    }
}

impl Handle<'_, MemoryKind> {
    pub(crate) fn address(&self) -> u64 {
        self.raw.addr() as u64
    }
}

/// Holds a context that is current on the thread that opened it, and so stays on that thread.
pub(crate) struct Driver {
    vendor: Vendor,
    functions: Functions,
    device: c_int,
    /// Never unloaded: both drivers start threads that outlive their handles.
    library: ManuallyDrop<Library>,
    thread: PhantomData<Raw>,
}

impl Driver {
    pub(crate) fn open(vendor: Vendor, path: &OsStr) -> Result<Driver, Error> {
        // SAFETY: this runs the driver's initializers, which ask nothing of the caller.
        let library = ManuallyDrop::new(unsafe { Library::new(path) }.map_err(|_| Error::NotInstalled(vendor))?);
        let functions = Functions::find(vendor, &library)?;
        let mut driver = Driver { vendor, functions, device: 0, library, thread: PhantomData };
        let mut device = 0;
        call!(driver, driver.functions.init, 0)?;
        call!(driver, driver.functions.get_device, &mut device, FIRST_DEVICE)?;
        driver.device = device;
        // HIP starts out on the first device.
        if vendor == Vendor::Nvidia {
            type Retain = unsafe extern "C" fn(*mut Raw, c_int) -> Status;
            let mut context = null_mut();
            call!(
                driver,
                unsafe { find::<Retain>(&driver.library, "cuDevicePrimaryCtxRetain")? },
                &mut context,
                device
            )?;
            call!(driver, unsafe { find::<Release>(&driver.library, "cuCtxSetCurrent")? }, context)?;
        }
        Ok(driver)
    }

    fn check(&self, function: &'static str, code: Status) -> Result<(), Error> {
        if code == 0 {
            return Ok(());
        }
        Err(Error::Status { function, code, name: self.status_name(code)?, log: String::new() })
    }

    fn status_name(&self, code: Status) -> Result<String, Error> {
        type CudaName = unsafe extern "C" fn(Status, *mut *const c_char) -> Status;
        type HipName = unsafe extern "C" fn(Status) -> *const c_char;
        let mut name = null();
        // SAFETY: both give a static string, or null for a status that they do not know.
        unsafe {
            match self.vendor {
                Vendor::Nvidia => _ = (find::<CudaName>(&self.library, "cuGetErrorName")?.pointer)(code, &mut name),
                Vendor::Amd => name = (find::<HipName>(&self.library, "hipGetErrorName")?.pointer)(code),
            }
            Ok(if name.is_null() { c"an unknown status" } else { CStr::from_ptr(name) }.to_string_lossy().into_owned())
        }
    }

    pub(crate) fn device_name(&self) -> Result<String, Error> {
        let mut name = [0u8; 256];
        call!(self, self.functions.get_name, name.as_mut_ptr().cast(), name.len() as c_int, self.device)?;
        Ok(text_until_nul(&name))
    }

    pub(crate) fn architecture(&self) -> Result<Architecture, Error> {
        match self.vendor {
            Vendor::Nvidia => {
                const COMPUTE_CAPABILITY_MAJOR: c_int = 75;
                const COMPUTE_CAPABILITY_MINOR: c_int = 76;
                type Attribute = unsafe extern "C" fn(*mut c_int, c_int, c_int) -> Status;
                let get = unsafe { find::<Attribute>(&self.library, "cuDeviceGetAttribute")? };
                let (mut major, mut minor) = (0, 0);
                call!(self, get, &mut major, COMPUTE_CAPABILITY_MAJOR, self.device)?;
                call!(self, get, &mut minor, COMPUTE_CAPABILITY_MINOR, self.device)?;
                Ok(Architecture::Nvidia { major: major as u32, minor: minor as u32 })
            }
            Vendor::Amd => {
                // HIP 6 changed `hipDeviceProp_t`, and with it the function's name and the offset of `gcnArchName`.
                type Properties = unsafe extern "C" fn(*mut Buffer, c_int) -> Status;
                #[repr(align(8))]
                struct Buffer([u8; 4096]);
                let (get, offset) = match unsafe { find::<Properties>(&self.library, "hipGetDevicePropertiesR0600") } {
                    Ok(get) => (get, 1160),
                    Err(_) => (unsafe { find::<Properties>(&self.library, "hipGetDeviceProperties")? }, 396),
                };
                let mut properties = Buffer([0; _]);
                call!(self, get, &mut properties, FIRST_DEVICE)?;
                let name = text_until_nul(&properties.0[offset..]);
                Ok(Architecture::Amd(name.split(':').next().unwrap_or_default().to_owned()))
            }
        }
    }

    fn handle<Kind>(&self, raw: Raw, release: Function<Release>) -> Handle<'_, Kind> {
        Handle { raw, release, driver: self, kind: PhantomData }
    }

    pub(crate) fn load_module(&self, image: &[u8]) -> Result<Handle<'_, ModuleKind>, Error> {
        const JIT_ERROR_LOG_BUFFER: c_int = 5;
        const JIT_ERROR_LOG_BUFFER_SIZE_BYTES: c_int = 6;
        let (image, mut messages, mut module) = ([image, b"\0"].concat(), vec![0u8; 4096], null_mut());
        let mut options = [JIT_ERROR_LOG_BUFFER, JIT_ERROR_LOG_BUFFER_SIZE_BYTES];
        let mut values = [messages.as_mut_ptr().cast(), number(messages.len())];
        let count = if self.vendor == Vendor::Nvidia { options.len() as c_uint } else { 0 };
        let (options, values) = (options.as_mut_ptr(), values.as_mut_ptr());
        let mut result = call!(self, self.functions.load_module, &mut module, image.as_ptr(), count, options, values);
        if let Err(Error::Status { log, .. }) = &mut result {
            *log = text_until_nul(&messages);
        }
        result.map(|()| self.handle(module, self.functions.unload_module))
    }

    pub(crate) fn allocate(&self, bytes: usize) -> Result<Handle<'_, MemoryKind>, Error> {
        let mut memory = null_mut();
        call!(self, self.functions.allocate, &mut memory, bytes.max(1))?;
        Ok(self.handle(memory, self.functions.free))
    }

    pub(crate) fn upload(&self, to: &Handle<'_, MemoryKind>, from: &[u8]) -> Result<(), Error> {
        call!(self, self.functions.upload, to.raw, from.as_ptr(), from.len())
    }

    pub(crate) fn download(&self, to: &mut [u8], from: &Handle<'_, MemoryKind>) -> Result<(), Error> {
        call!(self, self.functions.download, to.as_mut_ptr(), from.raw, to.len())
    }

    pub(crate) fn copy(
        &self,
        to: &Handle<'_, MemoryKind>,
        from: &Handle<'_, MemoryKind>,
        bytes: usize,
    ) -> Result<(), Error> {
        call!(self, self.functions.copy, to.raw, from.raw, bytes, DEFAULT_STREAM)
    }

    pub(crate) fn kernel<'m>(&self, module: &'m Handle<'_, ModuleKind>, symbol: &str) -> Result<Kernel<'m>, Error> {
        // No symbol holds a NUL, and the driver finds none by the empty name either.
        let (symbol, mut raw) = (CString::new(symbol).unwrap_or_default(), null_mut());
        call!(self, self.functions.get_function, &mut raw, module.raw, symbol.as_ptr())?;
        Ok(Kernel { raw, module: PhantomData })
    }

    pub(crate) fn launch(
        &self,
        kernel: Kernel<'_>,
        groups: [u32; 3],
        group_size: [u32; 3],
        arguments: &[u8],
    ) -> Result<(), Error> {
        const BUFFER_POINTER: usize = 1;
        const BUFFER_SIZE: usize = 2;
        let end = if self.vendor == Vendor::Nvidia { 0 } else { 3 };
        let (buffer, mut size) = (arguments.as_ptr().cast_mut().cast(), arguments.len());
        let mut extra = [number(BUFFER_POINTER), buffer, number(BUFFER_SIZE), (&raw mut size).cast(), number(end)];
        let extra = if arguments.is_empty() { null_mut() } else { extra.as_mut_ptr() };
        let ([x, y, z], [width, height, depth]) = (groups, group_size);
        call!(
            self,
            self.functions.launch,
            kernel.raw,
            x,
            y,
            z,
            width,
            height,
            depth,
            0,
            DEFAULT_STREAM,
            null_mut(),
            extra
        )
    }

    /// Waits for all work. This is where a fault in a kernel shows.
    pub(crate) fn finish(&self) -> Result<(), Error> {
        call!(self, self.functions.finish)
    }

    pub(crate) fn event(&self) -> Result<Handle<'_, EventKind>, Error> {
        let mut event = null_mut();
        call!(self, self.functions.create_event, &mut event, 0)?;
        Ok(self.handle(event, self.functions.destroy_event))
    }

    pub(crate) fn record(&self, event: &Handle<'_, EventKind>) -> Result<(), Error> {
        call!(self, self.functions.record_event, event.raw, DEFAULT_STREAM)
    }

    /// Waits for the work before `end`.
    pub(crate) fn time_between(
        &self,
        start: &Handle<'_, EventKind>,
        end: &Handle<'_, EventKind>,
    ) -> Result<Duration, Error> {
        let mut milliseconds = 0.0;
        call!(self, self.functions.wait_for_event, end.raw)?;
        call!(self, self.functions.elapsed, &mut milliseconds, start.raw, end.raw)?;
        Ok(Duration::from_secs_f64(f64::from(milliseconds).max(0.0) / 1e3))
    }
}

/// Lives as long as its module.
#[derive(Clone, Copy)]
pub(crate) struct Kernel<'m> {
    raw: Raw,
    module: PhantomData<&'m ()>,
}

/// A number where the driver takes a pointer.
fn number(value: usize) -> Raw {
    std::ptr::without_provenance_mut(value)
}

fn text_until_nul(bytes: &[u8]) -> String {
    CStr::from_bytes_until_nul(bytes).unwrap_or_default().to_string_lossy().into_owned()
}
