// The picture is divided into tiles, and each is drawn by the cheapest shader that gives its pixels.
// classify_tiles.wgsl writes three lists of tiles, one in each channel of a texture. A texel holds the
// side, in tiles, of the square that has its top left corner there, or 0 if none has.

#import common/quad
#import common/sampling
#import render/view

// The frame is drawn between two steps.
override BETWEEN_STEPS: bool = false;

// Tiles that have dye, or a glow that must be sampled for each pixel.
const DETAILED_TILES = 0u;
// Tiles with no dye, whose glow can be interpolated from their corners.
const SMOOTH_TILES = 1u;
// Both of those. Any other tile is left as the render pass cleared it.
const DRAWN_TILES = 2u;

// A vertex of a list's mesh, in uv. Each tile has two triangles, which have no area unless a square
// starts there. So the number of vertices is fixed, and the draw need not be indirect.
fn tile_vertex(tiles: texture_2d<u32>, list: u32, index: u32) -> vec2f {
    let columns = textureDimensions(tiles).x;
    let tile = vec2u(index / 6u % columns, index / 6u / columns);
    let corner = quad_corner(index % 3u + index / 3u % 2u);
    let side = f32(textureLoad(tiles, tile, 0)[list]);
    return min((vec2f(tile) + side * corner) * view.tile, vec2f(1.0));
}

// Where the fluid that is shown at `uv` was at the last step.
fn at_last_step(current: texture_2d<f32>, uv: vec2f) -> vec2f {
    if BETWEEN_STEPS {
        return uv - bilinear_nodes(current, uv).xy * view.ahead;
    }
    return uv;
}
