// What the cockpit's shaders share. The course is the plane z = 0, and z is up.
uniform vec3 Forward;
uniform vec3 Right;
uniform vec3 Up;
uniform vec4 Motion; // The eye's four-velocity, in the frame of an observer who hovers there.
uniform float Exposure;

// Undoes aberration. For a point of the picture, it gives the direction in which the hovering
// observer sees the same light, and in w the Doppler factor. The projection is stereographic.
vec4 unaberrated(vec2 at) {
    float square = dot(at, at);
    vec3 seen = (2.0 * (at.x * Right + at.y * Up) + (1.0 - square) * Forward) / (1.0 + square);
    float along = dot(Motion.xyz, seen);
    return vec4(seen + Motion.xyz * (along / (Motion.w + 1.0) - 1.0), 1.0) / (Motion.w - along);
}
