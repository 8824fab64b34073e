//! What a client needs to show a position and move in it, without knowing its rules.

use nimatron::{
    Ending, Move, Position,
    scene::{Detail, Scene, Selection},
};
use nimatron_proto::v1 as pb;

use crate::{
    convert::{GivenMove, write_finish, write_move, write_position, write_scene},
    error::{Reason, Result},
};

/// More than any move takes that a person could click.
const MAX_CLICKS: usize = 1000;

pub fn play(position: &Position, given: &GivenMove) -> Result<pb::PlayResponse> {
    let mv = given.in_position(position)?;
    let after = position.play(&mv)?;
    Ok(pb::PlayResponse {
        notation: after.to_string(),
        position: Some(write_position(&after)),
        r#move: Some(write_move(&mv)),
        description: position.describe(&mv),
        finish: write_finish(&after).into(),
    })
}

pub fn describe(position: &Position) -> pb::DescribePositionResponse {
    let goal = |ending| position.clone().with_ending(ending).goal().into();
    let components = position.components().iter();
    pb::DescribePositionResponse {
        notation: position.to_string(),
        position: Some(write_position(position)),
        title: position.title(),
        normal_goal: goal(Ending::Normal),
        misere_goal: goal(Ending::Misere),
        fixed_heap_count: components.map(|component| component.rules().heap_count().is_some()).collect(),
        over: position.is_over(),
    }
}

pub fn draw(
    position: &Position,
    start: &Position,
    marked: Option<&GivenMove>,
) -> Result<pb::DrawPositionResponse> {
    let selection = select(position, marked, &[])?.since(start.clone());
    let scene = |detail| Scene::of_selection(&selection, None, detail);
    Ok(pb::DrawPositionResponse {
        svg: scene(Detail::Picture).to_svg(),
        text: scene(Detail::Terminal).to_text(),
    })
}

/// Play began at `start`, and `last` is the move that led to `position`.
pub fn scene(
    position: &Position,
    start: &Position,
    marked: Option<&GivenMove>,
    clicks: &[String],
    last: Option<&Move>,
) -> Result<pb::GetSceneResponse> {
    let selection = select(position, marked, clicks)?.since(start.clone());
    let legal = selection.to_move().filter(|mv| position.legality(mv).is_ok());
    Ok(pb::GetSceneResponse {
        scene: Some(write_scene(Scene::of_selection(&selection, last, Detail::Interactive))),
        r#move: legal.as_ref().map(write_move),
        description: legal.map(|mv| position.describe(&mv)).unwrap_or_default(),
        objection: selection.objection().unwrap_or_default(),
        click_refused: selection.refusal().is_some(),
        title: start.title(),
    })
}

fn select(position: &Position, marked: Option<&GivenMove>, clicks: &[String]) -> Result<Selection> {
    if let Some(given) = marked {
        if !clicks.is_empty() {
            return Err(Reason::InvalidArgument.because("give clicks or a move, not both"));
        }
        return Ok(Selection::of_move(position.clone(), &given.in_position(position)?)?);
    }
    if clicks.len() > MAX_CLICKS {
        return Err(Reason::InvalidArgument.because(format!("give at most {MAX_CLICKS} clicks")));
    }
    let mut selection = Selection::new(position.clone());
    for target in clicks {
        selection.click(target.parse()?)?;
    }
    Ok(selection)
}
