//! Fonts for the scripts that egui's own lack, such as in a file's name.

use std::sync::{Arc, LazyLock};

use egui::{FallbackRequest, FontProvider};
use egui_system_font_provider::SystemFontProvider;

/// Finds a system font for a missing character. Listing the system's fonts can take hundreds of
/// milliseconds, so that waits until a character is first missing.
pub fn system_fonts() -> Arc<dyn FontProvider> {
    static PROVIDER: LazyLock<SystemFontProvider> = LazyLock::new(SystemFontProvider::new);
    Arc::new(|request: &FallbackRequest<'_>| PROVIDER.font_for(request))
}
