//! Counts the work that passes do.

use super::Bind;
use super::bind::Resource;

#[derive(Clone, Copy, Debug, Default)]
pub struct Meter {
    /// Dispatches and draws.
    pub passes: u64,
    /// The whole size of every texture that each pass binds, and what it draws on.
    pub bytes_moved: u64,
}

impl Meter {
    pub(super) fn count_pass(&mut self, binds: &[Bind], drawn_bytes: u64) {
        let textures = binds.iter().filter(|bind| matches!(*bind.resource, Resource::Texture(_)));
        self.passes += 1;
        self.bytes_moved += drawn_bytes + textures.map(|bind| bind.resource.bytes()).sum::<u64>();
    }
}
