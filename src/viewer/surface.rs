//! Makes a window's surface.

use std::sync::Arc;

use winit::window::Window;

use crate::error::{Error, Result};

pub(super) fn surface_of(instance: &wgpu::Instance, window: &Arc<Window>) -> Result<wgpu::Surface<'static>> {
    let surface = instance.create_surface(Arc::clone(window));
    #[cfg(target_os = "linux")]
    let surface = surface.or_else(|error| instance.create_surface(xcb::Window::of(window).ok_or(error)?));
    surface.map_err(|error| {
        Error::gpu(format!("no GPU adapter can draw to the window: {error}")).help("`madding list` shows the adapters")
    })
}

/// winit names an X11 window by its Xlib handles, and some drivers, such as Chromium's SwiftShader, take only XCB's.
#[cfg(target_os = "linux")]
mod xcb {
    use std::{num::NonZero, ptr::NonNull, sync::Arc};

    use winit::raw_window_handle::{
        DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, RawDisplayHandle, RawWindowHandle, WindowHandle,
        XcbDisplayHandle, XcbWindowHandle,
    };
    use x11_dl::xlib_xcb::Xlib_xcb;

    pub struct Window {
        window: Arc<super::Window>,
        library: Xlib_xcb,
    }

    impl Window {
        /// None if it is not an X11 window.
        pub fn of(window: &Arc<super::Window>) -> Option<Self> {
            let this = Self { window: Arc::clone(window), library: Xlib_xcb::open().ok()? };
            this.window_handle().is_ok().then_some(this)
        }
    }

    impl HasDisplayHandle for Window {
        fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
            let RawDisplayHandle::Xlib(xlib) = self.window.display_handle()?.as_raw() else {
                return Err(HandleError::NotSupported);
            };
            let display = xlib.display.ok_or(HandleError::Unavailable)?;
            // SAFETY: the display is open while the window lives, and it owns the connection.
            unsafe {
                let connection = NonNull::new((self.library.XGetXCBConnection)(display.as_ptr().cast()));
                Ok(DisplayHandle::borrow_raw(XcbDisplayHandle::new(connection, xlib.screen).into()))
            }
        }
    }

    impl HasWindowHandle for Window {
        fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
            let RawWindowHandle::Xlib(xlib) = self.window.window_handle()?.as_raw() else {
                return Err(HandleError::NotSupported);
            };
            let id = u32::try_from(xlib.window).ok().and_then(NonZero::new).ok_or(HandleError::Unavailable)?;
            // SAFETY: both libraries know a window by the server's id, which holds while the window lives.
            Ok(unsafe { WindowHandle::borrow_raw(XcbWindowHandle::new(id).into()) })
        }
    }
}
