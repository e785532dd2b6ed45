// Rock, from the tile that crags.glsl paints. The ink is the terrain's colour.
uniform sampler2D Texture;
varying mediump vec4 ink;

void main() {
    vec3 rock = texture2D(Texture, point).rgb;
    vec3 stone = mix(vec3(0.4, 0.41, 0.48), 0.52 * ink.rgb, rock.b);
    gl_FragColor = vec4(stone * rock.r + ink.rgb * (0.015 + 0.8 * rock.g) + vec3(0.01, 0.012, 0.03), 1.0);
}
