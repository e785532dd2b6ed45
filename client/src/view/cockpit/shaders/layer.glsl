// Shows a traced picture, whose alpha is how much it hides.
uniform sampler2D Texture;
#ifdef GLARE
uniform sampler2D Glare;
uniform vec4 Window; // From `point` to the glare's picture: a scale and an offset.
#endif

void main() {
    vec4 layer = texture2D(Texture, point);
#ifdef GLARE
    // Each layer takes the glare for as much as it hides, with a dither, or the glare would show bands.
    vec3 glare = texture2D(Glare, point * Window.xy + Window.zw).rgb, room = 1.0 - layer.rgb;
    layer.rgb += layer.a * (1.3 * glare * room * room + (hash(vec3(gl_FragCoord.xy, 1.0)).x - 0.5) / 160.0);
#endif
    gl_FragColor = layer;
}
