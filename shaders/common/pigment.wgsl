// Pigments. Advection and blending take weighted means of the dye, and the mean of blue and yellow
// light is grey. So ink and paint are stored in coordinates in which that mean is green.
//
// The coordinates are display values, sheared by a concave function of the blue-yellow axis. The
// shear is at right angles to that axis, so it is exactly invertible and an unmixed colour stays
// itself. A mix loses red and some blue, by as much as its parts lie on both sides of the axis.

#import common/colour

const YELLOWNESS = vec3f(0.5, 0.5, -1.0);
const SHEAR = vec3f(0.55, 0.0, 0.275);
// Rounds the function's peak, so that green comes on smoothly.
const ROUNDING = 0.25;

fn pigment_shear(colour: vec3f) -> vec3f {
    return SHEAR * (1.05 - length(vec2f(dot(colour, YELLOWNESS), ROUNDING)));
}

// From light to a pigment's coordinates.
fn to_pigment(light: vec3f) -> vec3f {
    let colour = sqrt(saturate(light));
    return colour + pigment_shear(colour);
}

// The display values of dye that holds pigments.
fn pigment_colour(dye: vec4f) -> vec3f {
    let pigment = dye.rgb / max(MAX_DENSITY * dye.a, 1e-6);
    return saturate(pigment - pigment_shear(pigment));
}

fn dye_as_pigment(dye: vec4f) -> vec4f {
    let density = MAX_DENSITY * dye.a;
    return vec4f(to_pigment(dye.rgb / max(density, 1e-6)) * density, dye.a);
}

fn dye_as_light(dye: vec4f) -> vec4f {
    let colour = pigment_colour(dye);
    return vec4f(colour * colour * MAX_DENSITY * dye.a, dye.a);
}
