//! Counts the work that passes do.

use super::Bind;
use super::bind::Resource;

#[derive(Clone, Copy, Debug, Default)]
pub struct Meter {
    /// Dispatches and draws.
    pub passes: u64,
    /// The whole size of every texture that each pass binds, and what it clears or blends over.
    /// What a list of tiles samples is left out, because only the GPU knows its length.
    pub bytes_moved: u64,
}

impl Meter {
    pub fn texture_bytes(binds: &[Bind]) -> u64 {
        let textures = binds.iter().filter(|bind| matches!(*bind.resource, Resource::Texture(_)));
        textures.map(|bind| bind.resource.bytes()).sum()
    }

    pub(super) fn count_pass(&mut self, binds: &[Bind], drawn_bytes: u64) {
        self.passes += 1;
        self.bytes_moved += drawn_bytes + Self::texture_bytes(binds);
    }
}
