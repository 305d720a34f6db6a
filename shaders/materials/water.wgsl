// Clear water. It bends what lies under it, focuses the sun into caustics, and glints.

#import materials/studio

const STEEPNESS = 2.5;
// In short sides: how far the floor seems to move for each unit of slope.
const REFRACTION = 0.11;
// Blue bends more than red, by this share.
const DISPERSION = 0.04;
// Tiles across the short side, and the joints' width in tiles.
const TILES = 14.0;
const JOINT = 0.05;

// A pool's tiles, in the background's colour. `blur` is a pixel's width in tiles.
fn pool_floor(uv: vec2f, blur: vec2f) -> vec3f {
    let at = (uv - 0.5) * view.extent * TILES;
    let from_joint = 0.5 - abs(fract(at) - 0.5);
    let joints = saturate((0.5 * JOINT - from_joint) / blur + 0.5) * min(JOINT / blur, vec2f(1.0));
    let cell = floor(at);
    let shade = fract(dot(cell, vec2f(0.7549, 0.5698)) + 0.37 * cell.x * cell.y) - 0.5;
    // A black floor would show nothing.
    let glaze = max(view.background, vec3f(0.02, 0.14, 0.2)) * (1.0 + 0.13 * shade);
    return mix(glaze, 0.3 + 0.85 * glaze, 0.6 * max(joints.x, joints.y));
}

// What is seen through the water, when it moves the floor by `shift`.
fn floor_at(uv: vec2f, source: vec2f, shift: vec2f, blur: vec2f) -> vec4f {
    if BACKDROP || PHOTO || TRANSPARENT {
        let least = shift * (1.0 - DISPERSION);
        let most = shift * (1.0 + DISPERSION);
        return mix(behind(uv + least, abs(source + least)), behind(uv + most, abs(source + most)),
            vec4f(0.0, 0.5, 1.0, 0.5));
    }
    return vec4f(pool_floor(uv + shift, blur), 1.0);
}

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let surface = surface_at(pixel);
    let ray = reflection_of(pixel, normal_of(surface, STEEPNESS));
    let source = source_of(surface.uv);

    let shift = REFRACTION * surface.slope / view.extent;
    let blur = 1.3 * fwidth((pixel.uv + shift) * view.extent * TILES) + 1e-4;
    let floor = floor_at(pixel.uv, source, shift, blur);

    // The sun's light on the floor is 1 under still water.
    let focus = bilinear(slopes, surface.uv + 0.3 * shift + 0.02 * TOWARDS_LAMP / view.extent).z;
    let softness = 0.16 + fwidth(focus);
    let sun = sqrt((1.0 + softness * softness) / (focus * focus + softness * softness));
    let shade = vec4f(0.0, 0.08, 0.24, 1.0) * select(0.6, 0.35, BACKDROP || PHOTO) * saturate(1.0 - sun);
    // Caustics light the floor's own colour, and add only a little of their own.
    let caustic = saturate(0.15 * (sun - 1.0));
    let sunlit = vec4f(floor.rgb * (1.0 + 0.7 * caustic), floor.a);
    let glint = soft_box(ray, vec2f(0.3, 0.0), vec2f(0.035, 0.07), 0.02);
    let sky = 0.3 * smoothstep(0.2, 0.7, ray.direction.x);

    let lit = over(vec4f(0.85, 1.0, 0.95, 1.0) * 0.65 * caustic, over(shade, sunlit));
    // The plain floor shows only when the water is dimmed.
    var plain = floor;
    if view.brightness < 1.0 {
        plain = floor_at(pixel.uv, source, vec2f(0.0), blur);
    }
    return finish(pixel, plain, over(vec4f(saturate(1.6 * glint)), over(vec4f(0.7, 0.92, 1.0, 1.0) * sky, lit)));
}
