//! The ships that a player can choose from: the standard one, those built in, and their own.

use std::cell::OnceCell;
use std::path::Path;

use latehome_formats::{FileError, ship};
use latehome_shared::craft::{Craft, Performance};
use latehome_shared::livery::Livery;
use macroquad::prelude::{Rect, Vec2, WHITE, vec2};

use super::Context;
use crate::platform::Storage;
use crate::ui::canvas::Canvas;
use crate::ui::layout::{Area, GAP};
use crate::ui::palette::{FAINT, PATH, SPACE};
use crate::ui::sprites::picture_of;
use crate::ui::{Form, Picture, Style};

const STANDARD: &str = "standard";
/// The player's own ships are the ship files in this folder, and are known by their files' names.
const OWN_FOLDER: &str = "ships";

/// The widths of a portrait's picture, and of the name and the number beside each of its bars.
const PICTURE_WIDTH: f32 = 84.0;
const NAME_WIDTH: f32 = 84.0;
const NUMBER_WIDTH: f32 = 44.0;

/// The ship that is chosen.
#[derive(Default)]
pub(crate) struct ShipChoice {
    /// The ship, or `None` for the standard one, which also stands in for a ship that couldn't be read.
    pub(crate) craft: Option<Craft>,
    /// The ship's picture, which is made when it is first drawn.
    picture: OnceCell<Picture>,
}

fn choices(storage: &Storage) -> Vec<String> {
    let files = storage.list(OWN_FOLDER, ".toml").into_iter();
    let mut own =
        Vec::from_iter(files.filter_map(|file| Some(file.name.split_once('/')?.1.to_owned())));
    own.sort();
    [STANDARD]
        .into_iter()
        .chain(ship::BuiltIn::ALL.map(|ship| ship.name))
        .map(str::to_owned)
        .chain(own)
        .collect()
}

fn load(choice: &str, storage: &Storage) -> Result<Option<Craft>, FileError> {
    let own = storage.path(&format!("{OWN_FOLDER}/{choice}")).filter(|_| choice.ends_with(".toml"));
    ship::chosen(own.as_deref().unwrap_or(Path::new(choice)))
}

impl ShipChoice {
    pub(crate) fn of(craft: Option<Craft>) -> Self {
        Self { craft, picture: OnceCell::new() }
    }

    /// A row that shows the choice, and gives the step to make through the others.
    pub(crate) fn row(&self, form: &mut Form<'_>) -> i32 {
        let name = self.craft.as_ref().map_or("Standard", |craft| &craft.design().name);
        let step = form.name_stepper("Ship", name);
        self.portrait(form);
        step
    }

    /// Draws the ship's picture, and its figures beside the standard ship's, whose bars are half full.
    pub(crate) fn portrait(&self, form: &mut Form<'_>) {
        let Performance { acceleration, range, toughness } =
            self.craft.as_ref().map_or(Performance::STANDARD, Craft::performance);
        let figures = [("Pick-up", acceleration), ("Range", range), ("Toughness", toughness)];
        form.block(3.0 * Style::SMALL.line(), |canvas, mut place| {
            self.draw_picture(canvas, place.cut_left(PICTURE_WIDTH));
            for (name, multiple) in figures {
                let mut line = place.cut_top(Style::SMALL.line());
                place.y -= GAP;
                canvas.label(name, line.cut_left(NAME_WIDTH), Style::CAPTION);
                let number = line.cut_right(NUMBER_WIDTH);
                canvas.label(&format!("×{multiple:.1}"), number, Style::SMALL.right());
                let bar = line.middle(vec2(line.w, GAP));
                canvas.rectangle(bar, FAINT);
                let share = (multiple / (1.0 + multiple)) as f32;
                canvas.rectangle(Rect { w: bar.w * share, ..bar }, PATH);
            }
        });
    }

    fn draw_picture(&self, canvas: &Canvas, place: Rect) {
        canvas.panel(place, SPACE);
        let Some(craft) = &self.craft else {
            return canvas.badge(Livery { colour: 0, shape: 0 }, place.center(), place.h / 4.0);
        };
        let picture = self.picture.get_or_init(|| picture_of(craft));
        let size = picture.size();
        let scale = (place.inset(GAP).size() / size).min(Vec2::splat(1.5)).min_element();
        canvas.picture(picture, place.center(), size * scale / 2.0, Vec2::X, WHITE.into());
    }
}

/// Moves the setting `step` choices on, and reads that ship.
pub(crate) fn choose(cx: &mut Context, step: i32) {
    if step != 0 {
        let choices = choices(&cx.storage);
        let index = choices
            .iter()
            .position(|choice| Some(choice) == cx.settings.ship.as_ref())
            .unwrap_or(0);
        cx.settings.ship =
            Some(choices[(index as i32 + step).rem_euclid(choices.len() as i32) as usize].clone());
    }
    let craft = load(cx.settings.ship.as_deref().unwrap_or(STANDARD), &cx.storage);
    cx.ship = ShipChoice::of(craft.unwrap_or_else(|error| {
        cx.report("That ship can't be flown, so you have the standard one", &error);
        None
    }));
}
