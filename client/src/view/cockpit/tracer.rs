//! The sky and the black holes, by a ray for each pixel of an offscreen picture.

use macroquad::prelude::{
    BLACK, Rect, RenderTarget, Texture2D, UVec2, Vec2, Vec4, render_target, vec2, vec4,
};

use super::eye::{Eye, Metric};
use super::lens::Image;
use crate::ui::canvas::Canvas;
use crate::ui::gpu;
use crate::ui::layout::Area;
use crate::ui::shader::{Blend, COPY, ReadyShader, Shader, ShaderRefused, WHOLE, offscreen};
use crate::view::sky::Theme;
use crate::view::{BlackHole, Graphics};

pub(super) const EYE: &str = include_str!("shaders/eye.glsl");
const TRACE: &str = include_str!("shaders/trace.glsl");
const GLARE: &str = include_str!("shaders/glare.glsl");
const FINE: &str = "#define FINE\n";

const PANORAMA: Shader = Shader {
    name: "panorama",
    source: &[include_str!("shaders/panorama.glsl")],
    blend: Blend::Replace,
};
const BLUR: Shader =
    Shader { name: "blur", source: &[include_str!("shaders/blur.glsl")], blend: Blend::Over };

/// What an effects level spends.
struct Quality {
    trace: Shader,
    copy: Shader,
    most_rays: f32,
    /// The panorama's height in pixels. It is twice as wide.
    panorama: u32,
    /// How many times the picture is halved, to spread its glare.
    halvings: u32,
}

const LOW: Quality = Quality {
    trace: Shader { name: "trace", source: &[EYE, TRACE], blend: Blend::Filter },
    copy: COPY,
    most_rays: 320.0 * 180.0,
    panorama: 512,
    halvings: 0,
};
const HIGH: Quality = Quality {
    trace: Shader { name: "fine trace", source: &[FINE, EYE, TRACE], blend: Blend::Filter },
    copy: Shader { name: "glare", source: &[GLARE], blend: Blend::Replace },
    most_rays: 1920.0 * 1080.0,
    panorama: 1024,
    halvings: 6,
};

/// The most holes that are drawn besides the nearest.
const MOST_OTHER_HOLES: usize = 5;
/// The power that picks out what is bright enough to glare, and each wider blur's share of the glare.
const GLARE_POWER: f32 = 3.0;
const GLARE_SPREAD: f32 = 0.8;

fn quality(graphics: Graphics) -> &'static Quality {
    if graphics.low_effects { &LOW } else { &HIGH }
}

/// Paints the sky of `theme` all round, for [`Tracer::draw`].
pub(super) fn panorama(
    canvas: &Canvas,
    theme: &Theme,
    graphics: Graphics,
) -> Result<RenderTarget, ShaderRefused> {
    let (program, height) = (canvas.shaders.load(&PANORAMA)?, quality(graphics).panorama);
    let core = Vec2::from_angle(1.4 * theme.luck.x - 0.7).extend(0.25 * theme.luck.y).normalize();
    let tilt = Vec2::from_angle((0.3 + 0.6 * theme.luck.z).copysign(theme.luck.w - 0.5));
    let pole = (core.truncate().perp() * tilt.y).extend(tilt.x).reject_from(core).normalize();
    program.set("Warm", theme.warm);
    program.set("Cool", theme.cool);
    program.set("Core", core);
    program.set("Pole", pole);
    let target = render_target(2 * height, height);
    offscreen(&target, || program.quad(WHOLE, WHOLE, None));
    Ok(target)
}

/// The offscreen pictures, which are kept from frame to frame.
#[derive(Debug, Default)]
pub struct Tracer {
    /// The traced picture, and then its halvings.
    pictures: Vec<RenderTarget>,
}

impl Tracer {
    /// Fills the canvas with what `eye` sees of the holes and the sky, once light has had time to go
    /// `travelled` px. `panorama` has longitude across it, from −x round to −x, and z from −1 in its
    /// first row to 1. Its alpha is how thickly stars are added.
    ///
    /// It gives the picture, whose alpha is how much of anything behind the holes would show.
    pub fn draw(
        &mut self,
        canvas: &Canvas,
        eye: &Eye,
        panorama: &Texture2D,
        travelled: f64,
        graphics: Graphics,
    ) -> Result<Texture2D, ShaderRefused> {
        let (quality, whole) = (quality(graphics), canvas.viewport.whole());
        let (trace, copy) =
            (canvas.shaders.load(&quality.trace)?, canvas.shaders.load(&quality.copy)?);
        let area = whole.w * whole.h;
        let pixels = canvas.pixels_per_unit().min((quality.most_rays / area).sqrt());
        self.resize((whole.size() * pixels).round().as_uvec2(), quality.halvings);

        eye.describe(&trace, pixels);
        trace.set_texture("Panorama", panorama);
        let pass = TracePass { program: &trace, eye, whole, travelled, graphics };
        offscreen(&self.pictures[0], || {
            gpu::clear(BLACK);
            pass.nearest_hole();
            for hole in eye.other_holes.iter().take(MOST_OTHER_HOLES).rev() {
                pass.other_hole(hole);
            }
        });
        if let Some(glare) = self.pictures.get(1) {
            self.spread_glare(&canvas.shaders.load(&BLUR)?);
            copy.set_texture("Glare", &glare.texture);
        }
        let picture = self.pictures[0].texture.clone();
        copy.quad(canvas.in_window(whole), WHOLE, Some(&picture));
        Ok(picture)
    }

    fn resize(&mut self, size: UVec2, halvings: u32) {
        let sizes = (0..=halvings).map(|halved| (size >> halved).max(UVec2::ONE));
        if !self.pictures.iter().map(|each| each.texture.size().as_uvec2()).eq(sizes.clone()) {
            self.pictures = sizes.map(|size| render_target(size.x, size.y)).collect();
        }
    }

    /// Blurs down through the halvings and back up, which leaves the glare in the first of them.
    fn spread_glare(&self, blur: &ReadyShader) {
        let copy = |from: &RenderTarget, to: &RenderTarget, power: f32, opacity: f32| {
            blur.set("Reach", 1.7 / from.texture.size());
            blur.set("Blur", vec2(power, opacity));
            offscreen(to, || blur.quad(WHOLE, WHOLE, Some(&from.texture)));
        };
        for (index, pair) in self.pictures.windows(2).enumerate() {
            copy(&pair[0], &pair[1], if index == 0 { GLARE_POWER } else { 1.0 }, 1.0);
        }
        for pair in self.pictures[1..].windows(2).rev() {
            copy(&pair[1], &pair[0], 1.0, GLARE_SPREAD);
        }
    }
}

/// One frame's use of `trace.glsl`.
struct TracePass<'a> {
    program: &'a ReadyShader,
    eye: &'a Eye,
    /// The whole of the canvas.
    whole: Rect,
    travelled: f64,
    graphics: Graphics,
}

impl TracePass<'_> {
    fn nearest_hole(&self) {
        let Self { program, eye, .. } = *self;
        for (index, name) in ["Second", "Third"].into_iter().enumerate() {
            let lens = eye.other_holes.get(index).map(|hole| {
                let way = eye.offset(hole.position).normalize_or_zero();
                way.extend(hole.depth_at(eye.observer.position))
            });
            program.set(name, lens.unwrap_or(Vec4::ZERO));
        }
        program.set("Backdrop", 1.0_f32);
        self.describe(&eye.hole);
        program.quad(WHOLE, eye.windscreen.points(self.whole), None);
    }

    /// Traced as if it were alone, and put where the nearest hole makes it seem to be.
    fn other_hole(&self, hole: &BlackHole) {
        let Self { program, eye, whole, .. } = *self;
        let offset = eye.offset(hole.position);
        let alone = eye.see_along(offset.normalize_or_zero(), offset.length());
        let seen = eye.see_image(offset, Image::First);
        let size = Vec2::splat(2.6 * hole.disc_outside() * hole.size * alone.scale);
        if let Some(place) = Rect::around(seen.at, size).intersect(whole) {
            program.set("Backdrop", 0.0_f32);
            self.describe(hole);
            let share = Rect::at(place.point() / whole.size(), place.size() / whole.size());
            program.quad(share, eye.windscreen.points(place.offset(alone.at - seen.at)), None);
        }
    }

    fn describe(&self, hole: &BlackHole) {
        let Metric { outward, r, sigma, delta, lapse, girth, drag } =
            Metric::at(hole, -self.eye.offset(hole.position));
        let (program, radial) = (self.program, sigma.sqrt() * delta.sqrt() / (r * r));
        program.set("Start", outward.extend(1.0 / r));
        program.set("Frame", vec4(lapse, -drag, girth, sigma.sqrt()));
        program.set("Hole", vec4(-hole.spin, -hole.sense(), 1.0 / hole.light_orbit(), radial));
        let solid = f32::from(self.graphics.accretion_disc && !hole.is_hidden);
        let age = (self.travelled / f64::from(hole.size) / BlackHole::DISC_CYCLE).fract() as f32;
        program.set("Disc", vec4(hole.disc_inside(), hole.disc_outside(), solid, age));
    }
}
