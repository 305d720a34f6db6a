// The picture is divided into tiles, and each is drawn by the cheapest shader that gives its pixels.
// classify_tiles.wgsl writes three lists of tiles, one in each channel of a texture. A texel holds the
// side, in tiles, of the square that has its top left corner there, or 0 if none has.

#import common/quad
#import common/sampling
#import render/view

// The frame is drawn between two steps.
override BETWEEN_STEPS: bool = false;

// Tiles that may have dye.
const DYED_TILES = 0u;
// Tiles with no dye, which have a glow or a layer behind.
const UNDYED_TILES = 1u;
// Both of those. Any other tile is left as the render pass cleared it.
const DRAWN_TILES = 2u;

struct Pixel {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

// A vertex of a list's mesh. Each tile has two triangles, which have no area unless a square
// starts there. So the number of vertices is fixed, and the draw need not be indirect.
fn tile_vertex(tiles: texture_2d<u32>, list: u32, index: u32) -> Pixel {
    let columns = textureDimensions(tiles).x;
    let tile = vec2u(index / 6u % columns, index / 6u / columns);
    let corner = quad_corner(index % 3u + index / 3u % 2u);
    let side = f32(textureLoad(tiles, tile, 0)[list]);
    let uv = min((vec2f(tile) + side * corner) * view.tile, vec2f(1.0));
    return Pixel(to_clip_space(uv), uv);
}

// Where the fluid that is shown at `uv` was at the last step.
fn at_last_step(current: texture_2d<f32>, uv: vec2f) -> vec2f {
    if BETWEEN_STEPS {
        return uv - dye_velocity(bilinear_nodes(current, uv)) * view.ahead;
    }
    return uv;
}
