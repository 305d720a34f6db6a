// Centres a picture on the target with a box filter, and writes premultiplied alpha.

#import common/sampling
#import common/screen

// Fills the target and crops the picture, instead of showing it whole.
override COVER: bool = false;

@group(0) @binding(1) var picture: texture_2d<f32>;

fn premultiplied(at: vec2i) -> vec4f {
    let straight = texel(picture, at);
    return vec4f(straight.rgb * straight.a, straight.a);
}

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let size = vec2f(textureDimensions(picture));
    let pixel_uv = abs(vec2f(dpdx(pixel.uv.x), dpdy(pixel.uv.y)));
    let stretch = size * pixel_uv;
    let texels_per_pixel = select(max(stretch.x, stretch.y), min(stretch.x, stretch.y), COVER);
    let centre = 0.5 * size + (pixel.uv - 0.5) / pixel_uv * texels_per_pixel;
    if any(centre < vec2f(0.0)) || any(centre > size) {
        return vec4f(0.0);
    }

    // The box is one output pixel wide. When enlarging it is one texel wide, which is bilinear.
    let reach = 0.5 * clamp(texels_per_pixel, 1.0, 16.0);
    let first = floor(centre - reach);
    var sum = vec4f(0.0);
    for (var y = first.y; y < centre.y + reach; y += 1.0) {
        for (var x = first.x; x < centre.x + reach; x += 1.0) {
            let corner = vec2f(x, y);
            let overlap = min(corner + 1.0, centre + reach) - max(corner, centre - reach);
            sum += overlap.x * overlap.y * premultiplied(vec2i(corner));
        }
    }
    return sum / (4.0 * reach * reach);
}
