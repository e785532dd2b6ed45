//! The sky and the black holes, by a ray for each pixel of some offscreen pictures.
//!
//! Rays go where there is detail. The sky's glow has little, so it is traced coarsely. Each hole is traced
//! finely in a picture of its own, over no more than its footprint, and is laid over the sky and the stars.

use latehome_shared::sort::by_number;
use macroquad::prelude::{
    Color, Rect, RenderTarget, Texture2D, UVec2, Vec2, Vec3, Vec4, render_target, vec3, vec4,
};

use super::eye::{Eye, Metric};
use super::glare::{BLUR, Glare};
use super::sky::Sky;
use super::{footprint, stars};
use crate::ui::canvas::Canvas;
use crate::ui::gpu;
use crate::ui::layout::Area;
use crate::ui::shader::{Blend, COPY, ReadyShader, Shader, ShaderRefused, WHOLE, offscreen};
use crate::view::{BlackHole, Graphics};

pub(super) const EYE: &str = include_str!("shaders/eye.glsl");
const RAY: &str = include_str!("shaders/ray.glsl");
const SHOW: &str = include_str!("shaders/layer.glsl");

pub(in crate::view) const SKY: Shader = Shader {
    name: "traced sky",
    source: &[EYE, RAY, include_str!("shaders/sky.glsl")],
    blend: Blend::Replace,
};
pub(in crate::view) const HOLE: Shader = Shader {
    name: "traced hole",
    source: &[EYE, RAY, include_str!("shaders/hole.glsl")],
    blend: Blend::Replace,
};
pub(in crate::view) const LAYER: Shader =
    Shader { name: "layer", source: &[SHOW], blend: Blend::Premultiplied };
pub(in crate::view) const GLARING_LAYER: Shader = Shader {
    name: "glaring layer",
    source: &["#define GLARE\n", SHOW],
    blend: Blend::Premultiplied,
};

/// What an effects level spends, at full resolution.
struct Quality {
    /// The most rays for all the holes together, and for the sky.
    hole_rays: f32,
    sky_rays: f32,
    /// The most rays across a canvas unit, unless the screen has more pixels than that.
    density: f32,
    /// About the angle that a step of a ray sweeps.
    stride: f32,
    stars: usize,
}

const LOW: Quality =
    Quality { hole_rays: 250_000.0, sky_rays: 60_000.0, density: 1.0, stride: 0.6, stars: 1200 };
const HIGH: Quality = Quality {
    hole_rays: f32::INFINITY,
    sky_rays: f32::INFINITY,
    density: 2.0,
    stride: 0.3,
    stars: stars::ALL,
};

/// At full resolution the holes may have a ray for each pixel of a screen up to this size. However low
/// the resolution is, they may have the fewest.
const MOST_RAYS: f32 = 1920.0 * 1080.0;
const FEWEST_RAYS: f32 = 50_000.0;
/// The sky has this many rays for each that the holes may have.
const SKY_SHARE: f32 = 0.4;
/// The most holes that are drawn.
const MOST_HOLES: usize = 6;
/// A hole's picture grows and shrinks by this many pixels at a time.
const PICTURE_STEP: u32 = 100;
/// A ray that is leaving a hole from beyond this many M never comes back.
const GONE: f32 = 4.5;
const CLEAR: Color = Color::new(0.0, 0.0, 0.0, 0.0);

/// The scale and the offset that take the points of `from` to those of `to`.
pub(super) fn mapping(from: Rect, to: Rect) -> Vec4 {
    let scale = to.size() / from.size();
    let offset = to.point() - from.point() * scale;
    vec4(scale.x, scale.y, offset.x, offset.y)
}

/// Where `part` lies within `window`, from 0 to 1 each way.
fn within(part: Rect, window: Rect) -> Rect {
    Rect::at((part.point() - window.point()) / window.size(), part.size() / window.size())
}

/// One hole, as it has been traced for this frame.
#[derive(Debug)]
pub struct HolePicture {
    /// From the eye to the hole, in px.
    pub(super) offset: Vec3,
    /// Its alpha is how much the hole hides.
    pub(super) texture: Texture2D,
    /// The part of the canvas that the whole texture stands for.
    pub(super) window: Rect,
    /// The parts of the canvas that have been traced.
    strips: Vec<Rect>,
}

impl HolePicture {
    /// How much of `place` has been traced.
    pub(super) fn area_within(&self, place: Rect) -> f32 {
        self.strips.iter().filter_map(|strip| strip.intersect(place)).map(|it| it.w * it.h).sum()
    }

    /// Draws the picture, where `place` says that each part of the canvas goes.
    fn show(&self, program: &ReadyShader, place: impl Fn(Rect) -> Rect) {
        for &strip in &self.strips {
            program.quad(place(strip), within(strip, self.window), Some(&self.texture));
        }
    }
}

/// A hole that can be seen. It is traced as if it were alone.
struct Sighting<'a> {
    hole: &'a BlackHole,
    has_disc: bool,
    /// How far the nearest hole moves it on the canvas.
    moved: Vec2,
    strips: Vec<Rect>,
    area: f32,
}

impl<'a> Sighting<'a> {
    fn of(hole: &'a BlackHole, eye: &Eye, whole: Rect, graphics: Graphics) -> Option<Self> {
        let (offset, has_disc) =
            (eye.offset(hole.position), graphics.accretion_disc && !hole.is_hidden);
        let mut moved = Vec2::ZERO;
        if *hole != eye.hole {
            moved = eye.see(offset)?.at - eye.see_along(offset.normalize_or_zero(), 1.0).at;
        }
        let alone = footprint::strips(eye, hole, has_disc, whole.offset(-moved));
        let strips = Vec::from_iter(alone.iter().map(|strip| strip.offset(moved)));
        let area = strips.iter().map(|strip| strip.w * strip.h).sum();
        (area > 0.0).then_some(Self { hole, has_disc, moved, strips, area })
    }

    /// Sets the uniforms of `hole.glsl`, once light has had time to go `travelled` px.
    fn describe(&self, program: &ReadyShader, eye: &Eye, travelled: f64) {
        let hole = self.hole;
        describe_hole(program, eye, hole);
        let (inside, outside) = if self.has_disc {
            (hole.disc_inside(), hole.disc_outside())
        } else {
            (2.0 * GONE, GONE)
        };
        let age = (travelled / f64::from(hole.size) / BlackHole::DISC_CYCLE).fract() as f32;
        program.set("Disc", vec3(inside, outside, age));
        program.set("Heat", inside.powf(0.55) * eye.exposure.powf(0.6));
    }

    /// Traces the hole into `kept`, with `density` rays across a canvas unit.
    fn trace(
        self,
        program: &ReadyShader,
        eye: &Eye,
        density: f32,
        kept: &mut Option<RenderTarget>,
    ) -> HolePicture {
        let (Self { hole, moved, strips, .. }, ray) = (self, 1.0 / density);
        let offset = eye.offset(hole.position);
        let scale = eye.see_along(offset.normalize_or_zero(), offset.length()).scale;
        program.set("Grain", ray / (scale * hole.size));
        // A ray beyond each strip is traced too, for smoothing, and beyond that the picture has a clear edge.
        let bounds =
            strips.iter().copied().reduce(Rect::combine_with).unwrap_or_default().inset(-2.0 * ray);
        let needed = ((bounds.size() * density).as_uvec2() / PICTURE_STEP + 1) * PICTURE_STEP;
        let target = picture(kept, needed, needed + PICTURE_STEP);
        let window = Rect::at(bounds.point(), target.texture.size() * ray);
        offscreen(target, || {
            gpu::clear(CLEAR);
            for strip in strips.iter().map(|strip| strip.inset(-ray)) {
                program.quad(
                    within(strip, window),
                    eye.windscreen.points(strip.offset(-moved)),
                    None,
                );
            }
        });
        HolePicture { offset, texture: target.texture.clone(), window, strips }
    }
}

/// The picture in `kept`, or a new one of the size `least` if its size isn't from `least` to `most`.
fn picture(kept: &mut Option<RenderTarget>, least: UVec2, most: UVec2) -> &RenderTarget {
    kept.take_if(|target| {
        let size = target.texture.size().as_uvec2();
        size != size.clamp(least, most)
    });
    kept.get_or_insert_with(|| render_target(least.x, least.y))
}

/// Sets the uniforms of `ray.glsl` that depend on the hole.
fn describe_hole(program: &ReadyShader, eye: &Eye, hole: &BlackHole) {
    let Metric { outward, r, sigma, delta, lapse, girth, drag } =
        Metric::at(hole, -eye.offset(hole.position));
    let radial = sigma.sqrt() * delta.sqrt() / (r * r);
    program.set("Start", outward.extend(1.0 / r));
    program.set("Frame", vec4(lapse, -drag, girth, sigma.sqrt()));
    program.set("Hole", vec4(-hole.spin, -hole.sense(), 1.0 / hole.light_orbit(), radial));
}

/// The offscreen pictures, which are kept from frame to frame.
#[derive(Debug, Default)]
pub struct Tracer {
    sky: Option<RenderTarget>,
    holes: [Option<RenderTarget>; MOST_HOLES],
    glare: Glare,
}

impl Tracer {
    /// Fills the canvas with what `eye` sees of `sky` and the holes, once light has had time to go
    /// `travelled` px. It gives the pictures of the holes.
    pub fn draw(
        &mut self,
        canvas: &Canvas,
        eye: &Eye,
        sky: &Sky,
        travelled: f64,
        graphics: Graphics,
    ) -> Result<Vec<HolePicture>, ShaderRefused> {
        let (shaders, whole) = (&canvas.shaders, canvas.viewport.whole());
        let (quality, pixels) =
            (if graphics.low_effects { &LOW } else { &HIGH }, canvas.pixels_per_unit());
        let full = (whole.w * whole.h * pixels * pixels).min(MOST_RAYS);
        let rays = (full * shaders.resolution.share()).max(FEWEST_RAYS);
        let (sky_tracer, hole_tracer) = (shaders.load(&SKY)?, shaders.load(&HOLE)?);
        for program in [&sky_tracer, &hole_tracer] {
            eye.describe(program);
            program.set("Stride", quality.stride);
        }
        let glow =
            self.trace_sky(&sky_tracer, eye, sky, whole, quality.sky_rays.min(SKY_SHARE * rays));

        let holes = eye.holes().filter_map(|hole| Sighting::of(hole, eye, whole, graphics));
        let holes = Vec::from_iter(holes.take(MOST_HOLES));
        // A hole's rays go by its width, and not by its area, so a near one leaves some for the far ones.
        let widths: f32 = holes.iter().map(|hole| hole.area.sqrt()).sum();
        let mut holes =
            Vec::from_iter(holes.into_iter().zip(&mut self.holes).map(|(hole, kept)| {
                let affordable = (quality.hole_rays.min(rays) / (widths * hole.area.sqrt())).sqrt();
                let density = affordable.min(quality.density.max(pixels));
                hole.describe(&hole_tracer, eye, travelled);
                hole.trace(&hole_tracer, eye, density, kept)
            }));
        by_number(&mut holes, |hole| f64::from(-hole.offset.length()));

        let plain = shaders.load(&LAYER)?;
        let (behind, in_front) = if graphics.low_effects || holes.is_empty() {
            (shaders.load(&COPY)?, plain)
        } else {
            let bright = || holes.iter().for_each(|hole| hole.show(&plain, |it| within(it, whole)));
            let glaring = shaders.load(&GLARING_LAYER)?;
            glaring
                .set_texture("Glare", self.glare.of(whole.size(), &shaders.load(&BLUR)?, bright));
            (glaring.clone(), glaring)
        };
        behind.set("Window", mapping(WHOLE, WHOLE));
        behind.quad(canvas.in_window(whole), WHOLE, Some(&glow));
        sky.stars.draw(canvas, eye, quality.stars);
        for hole in &holes {
            in_front.set("Window", mapping(WHOLE, within(hole.window, whole)));
            hole.show(&in_front, |strip| canvas.in_window(strip));
        }
        Ok(holes)
    }

    fn trace_sky(
        &mut self,
        program: &ReadyShader,
        eye: &Eye,
        sky: &Sky,
        whole: Rect,
        rays: f32,
    ) -> Texture2D {
        describe_hole(program, eye, &eye.hole);
        for (index, name) in ["Second", "Third"].into_iter().enumerate() {
            let lens = eye.other_holes.get(index).map(|hole| {
                let way = eye.offset(hole.position).normalize_or_zero();
                way.extend(hole.depth_at(eye.observer.position))
            });
            program.set(name, lens.unwrap_or(Vec4::ZERO));
        }
        let size = (whole.size() * (rays / (whole.w * whole.h)).sqrt()).ceil().as_uvec2();
        let target = picture(&mut self.sky, size, size);
        offscreen(target, || {
            program.quad(WHOLE, eye.windscreen.points(whole), Some(&sky.panorama))
        });
        target.texture.clone()
    }
}
