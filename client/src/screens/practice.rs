//! The list of the campaign's courses, with the way to the tutorial, to free time trials and to
//! matches against bots.

use latehome_formats::campaign::{CAMPAIGN, CampaignCourse, Medal};
use latehome_formats::map::BuiltIn;
use latehome_shared::fleet::Fleet;
use latehome_shared::map::Course;
use latehome_shared::time::{EarthTime, Millis};

use super::backdrop::backdrop;
use super::medals;
use super::skirmish::SkirmishSetup;
use super::time_trial::TimeTrial;
use super::trial::{BestRun, Trial};
use crate::app::{Context, Next, Screen};
use crate::ui::layout::Area;
use crate::ui::{Form, FormState, Width};
use crate::view::Minimap;

#[derive(Default)]
pub(super) struct PracticeMenu {
    form: FormState,
    /// The best time on each course of the campaign. They are read again after every visit to one.
    best_times: Option<Vec<Option<Millis>>>,
}

fn best_time(cx: &Context, challenge: &CampaignCourse) -> Option<Millis> {
    let fleet = Fleet::standard(challenge.map.course(), 1);
    BestRun::load(&cx.storage, &fleet, challenge.clock).map(|best| best.time)
}

/// Adds a course's card, and says whether it was pressed. A `medal` of `Some(None)` is yet to be won.
fn course_card(
    form: &mut Form<'_>,
    title: &str,
    detail: &str,
    course: &Course,
    medal: Option<Option<Medal>>,
) -> bool {
    form.option(
        title,
        detail,
        false,
        Some(&|canvas, mut place| {
            let corner = place.cut_right(0.7 * place.h);
            if let Some(medal) = medal {
                medals::draw(canvas, corner, medal);
            }
            Minimap::new(course, place).draw(canvas, EarthTime(0.0), 1.0);
        }),
    )
}

impl Screen for PracticeMenu {
    fn frame(&mut self, cx: &mut Context) -> Next {
        backdrop(cx);
        let times = self
            .best_times
            .get_or_insert_with(|| CAMPAIGN.iter().map(|each| best_time(cx, each)).collect());
        let won =
            Vec::from_iter(CAMPAIGN.iter().zip(&*times).map(|(each, &time)| each.medal(time?)));
        let title = match won.iter().flatten().count() {
            0 => "Practice".to_owned(),
            count => format!("Practice: {count} of {} medals", CAMPAIGN.len()),
        };
        let mut form = Form::dialog(&cx.canvas, &cx.input, &mut self.form, &title, Width::Wide);
        form.split(0.5);
        let tutorial = BuiltIn::TUTORIAL.course();
        let wants_tutorial = course_card(&mut form, "Tutorial", "How to fly", &tutorial, None);
        let mut chosen = None;
        for (index, challenge) in CAMPAIGN.iter().enumerate() {
            if index == CAMPAIGN.len() / 2 {
                form.next_column();
            }
            let course = challenge.map.course();
            let title = format!("{}. {}", index + 1, course.map().name);
            let detail = match times[index] {
                Some(time) => format!("{}: {time} s", won[index].map_or("Best", Medal::name)),
                None => challenge.subject.to_owned(),
            };
            if course_card(&mut form, &title, &detail, &course, Some(won[index])) {
                chosen = Some(index);
            }
        }
        if form.main_action("Next") {
            // The first course with no medal, or else the first with the least.
            chosen = (0..won.len()).min_by_key(|&index| won[index]);
        }
        let wants_match = form.action("Match");
        let (wants_time_trial, back) = (form.action("Time trial"), form.back("Back"));

        if let Some(index) = chosen {
            self.best_times = None;
            Next::Open(Box::new(Trial::campaign(index, cx)))
        } else if wants_tutorial {
            // The tutorial leads on to the campaign, where new times may be set.
            self.best_times = None;
            Next::Open(Box::new(Trial::tutorial(tutorial, cx)))
        } else if wants_time_trial {
            Next::Open(Box::new(TimeTrial::default()))
        } else if wants_match {
            Next::Open(Box::new(SkirmishSetup::default()))
        } else if back {
            Next::Back
        } else {
            Next::Stay
        }
    }
}
