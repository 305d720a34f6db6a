#import common/pigment
#import solver/params

// A light, in the coordinates that the dye is mixed in.
fn as_stored(light: vec3f) -> vec3f {
    return select(light, to_pigment(light), params.pigments != 0u);
}

// What to blend over the dye, to add `density` of a `light`. New ink displaces old dye in
// proportion, which caps the density and keeps crossing strokes from mixing to grey.
fn fresh_ink(light: vec3f, density: f32) -> vec4f {
    let displaced = min(params.ink_gain * density / (density + MAX_DENSITY), 1.0);
    return vec4f(as_stored(light) * MAX_DENSITY, 1.0) * displaced;
}
