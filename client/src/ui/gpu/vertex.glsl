#version 100
// Every program's vertex shader. Some phones give `lowp` only 8 bits, too few to address an atlas.
attribute highp vec2 position;
attribute highp vec2 texcoord;
attribute vec4 colour;
uniform highp vec4 Placing; // From `position` to the target: a scale and an offset.
varying highp vec2 point;
varying mediump vec4 ink;

void main() {
    gl_Position = vec4(position * Placing.xy + Placing.zw, 0.0, 1.0);
    point = texcoord;
    ink = colour / 255.0;
}
