//! Every shader that a race can need, from either viewpoint and with any effects.

use super::cockpit::{glare, globes, sky as panorama, tracer};
use super::{bodies, holes, sky, terrain};
use crate::ui::canvas::Canvas;
use crate::ui::shader::Surface::{Offscreen, Screen};
use crate::ui::shader::{COPY, NOISE, ShaderUse};

/// They are prepared in this order, so those of the view from overhead come first.
pub(crate) const SHADERS: &[ShaderUse] = &[
    NOISE.on(Offscreen),
    COPY.on(Screen),
    sky::NEBULA.on(Offscreen),
    sky::PLAIN_SKY.on(Screen),
    sky::LENSED_SKY.on(Screen),
    sky::FINE_SKY.on(Screen),
    bodies::EARTH.on(Screen),
    bodies::STAR.on(Screen),
    bodies::PLANET.on(Screen),
    terrain::CRAGS.on(Offscreen),
    terrain::ROCK.on(Screen),
    holes::DISC.on(Screen),
    panorama::PANORAMA.on(Offscreen),
    tracer::SKY.on(Offscreen),
    tracer::HOLE.on(Offscreen),
    tracer::LAYER.on(Screen),
    tracer::LAYER.on(Offscreen),
    tracer::GLARING_LAYER.on(Screen),
    glare::BLUR.on(Offscreen),
    globes::PLANET.on(Screen),
    globes::STAR.on(Screen),
    globes::EARTH.on(Screen),
];

/// Prepares all the shaders that haven't been yet.
pub fn prepare_shaders(canvas: &Canvas) {
    while canvas.shaders.prepare_next(SHADERS) {}
}
