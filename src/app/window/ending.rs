//! Runs the event loop so that the user's work is saved however it ends.
//!
//! winit reports a quit, but not the X server's end or Windows' shutdown. Those come as callbacks
//! from inside its loop, so the app is shared with them. And winit panics if the X server ends
//! during one of its requests.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;

use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::WindowId;

use super::{App, AppError, UserEvent};
use crate::app::platform;

pub(super) fn run_to_the_end(event_loop: EventLoop<UserEvent>, app: App) -> Result<(), AppError> {
    let app = Rc::new(RefCell::new(app));
    let shared = Rc::downgrade(&app);
    platform::on_desktop_end(move || {
        // If it is in the middle of an event, the picture stays as it last rested.
        if let Some(app) = shared.upgrade()
            && let Ok(mut app) = app.try_borrow_mut()
        {
            app.save_everything();
        }
    });
    let ended = panic::catch_unwind(AssertUnwindSafe(|| event_loop.run_app(&mut Shared(&app))));
    let mut app = app.borrow_mut();
    ended.unwrap_or_else(|panic| {
        app.save_everything();
        panic::resume_unwind(panic)
    })?;
    std::mem::replace(&mut app.result, Ok(()))
}

/// Borrows the app for one event at a time.
struct Shared<'a>(&'a RefCell<App>);

impl ApplicationHandler<UserEvent> for Shared<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.0.borrow_mut().resumed(event_loop);
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, message: UserEvent) {
        self.0.borrow_mut().user_event(event_loop, message);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        self.0.borrow_mut().window_event(event_loop, id, event);
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.0.borrow_mut().about_to_wait(event_loop);
    }

    fn exiting(&mut self, event_loop: &ActiveEventLoop) {
        self.0.borrow_mut().exiting(event_loop);
    }
}
