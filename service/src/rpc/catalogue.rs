//! ListRulesets.

use nimatron::Position;
use nimatron_proto::v1::{
    self as pb,
    list_rulesets_response::{Bot, Preset, Ruleset},
};

use crate::{convert::write_board_kind, games};

pub fn list(analysis_disabled: bool) -> pb::ListRulesetsResponse {
    let title = |notation: &str| notation.parse::<Position>().map(|start| start.title()).unwrap_or_default();
    let rulesets = nimatron::rulesets().map(|ruleset| Ruleset {
        name: ruleset.name.into(),
        syntax: ruleset.syntax.into(),
        summary: ruleset.summary.into(),
        example: ruleset.example.into(),
        board_kind: write_board_kind(ruleset.layout).into(),
        title: ruleset.title.into(),
        featured: ruleset.is_featured(),
    });
    let presets = nimatron::PRESETS.iter().map(|&(name, notation)| Preset {
        name: name.into(),
        notation: notation.into(),
        title: title(notation),
    });
    let players = (0..).map_while(|number| pb::Player::try_from(number).ok());
    let bots = nimatron::Bot::ALL.iter().filter_map(|&bot| {
        let player = players.clone().find(|&player| games::bot(player) == Some(bot))?;
        Some(Bot { player: player.into(), name: bot.name().into(), summary: bot.summary() })
    });
    pb::ListRulesetsResponse {
        rulesets: rulesets.collect(),
        presets: presets.collect(),
        bots: bots.collect(),
        analysis_disabled,
    }
}
