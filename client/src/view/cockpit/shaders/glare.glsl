// Puts the traced picture on the screen, with its glare.
uniform sampler2D Texture;
uniform sampler2D Glare;

void main() {
    vec3 colour = texture2D(Texture, point).rgb;
    vec3 glare = texture2D(Glare, point).rgb;
    colour += 1.3 * glare * (1.0 - colour) * (1.0 - colour);
    // Dither, or the glare would show bands.
    colour += (hash(vec3(gl_FragCoord.xy, 1.0)).x - 0.5) / 160.0;
    gl_FragColor = vec4(colour, 1.0);
}
