// Scales the light quality's picture up to the window, wherever a tile of it was drawn.

#import render/tiles

@group(0) @binding(2) var picture: texture_2d<f32>;
@group(0) @binding(3) var tiles: texture_2d<u32>;

@vertex
fn cover_tiles(@builtin(vertex_index) index: u32) -> Pixel {
    return tile_vertex(tiles, DRAWN_TILES, index);
}

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    return bilinear(picture, pixel.uv);
}
