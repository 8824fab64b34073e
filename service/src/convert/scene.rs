//! Scenes. Their sizes are bounded, so each place in a diagram fits int32.

use nimatron::scene::{
    Button, Diagram, Entry, Item, Label, Link, Panel, Point, Row, Scene, Shape, Spot, SpotKind,
};
use nimatron_proto::v1::{self as pb, scene};

pub fn write_scene(scene: Scene) -> pb::Scene {
    pb::Scene {
        title: scene.title,
        panels: scene.panels.into_iter().map(panel).collect(),
        captions: scene.captions.into_iter().map(|caption| caption.text).collect(),
    }
}

fn panel(entry: Entry<Panel>) -> scene::Panel {
    match entry {
        Entry::Omitted(omitted) => scene::Panel { omitted, ..Default::default() },
        Entry::Shown(panel) => scene::Panel {
            omitted: String::new(),
            title: panel.title,
            needs_title: panel.needs_title,
            rule: panel.rule,
            diagram: panel.diagram.map(diagram),
            rows: panel.rows.into_iter().map(row).collect(),
        },
    }
}

fn row(entry: Entry<Row>) -> scene::Row {
    match entry {
        Entry::Omitted(omitted) => scene::Row { omitted, ..Default::default() },
        Entry::Shown(row) => scene::Row {
            omitted: String::new(),
            label: row.label.map(label),
            picks_to_end: row.picks_to_end,
            items: row.items.into_iter().map(item).collect(),
        },
    }
}

fn label(Label { name, count, largest_count, description, marked, .. }: Label) -> scene::Label {
    scene::Label { name, count: count as i64, largest_count: largest_count as i64, description, marked }
}

fn item(item: Item) -> scene::Item {
    let shape = match item.shape {
        Shape::Match => scene::Shape::Match,
        Shape::Taken => scene::Shape::Taken,
        Shape::Cut => scene::Shape::Cut,
        Shape::Heads => scene::Shape::Heads,
        Shape::Tails => scene::Shape::Tails,
        Shape::Free => scene::Shape::Free,
        Shape::Covered => scene::Shape::Covered,
        Shape::Square => scene::Shape::Square,
        Shape::Poison => scene::Shape::Poison,
        Shape::RowNumber => scene::Shape::RowNumber,
        Shape::ColumnLetter => scene::Shape::ColumnLetter,
        Shape::Gap => scene::Shape::Gap,
        // The others draw only a game of a user's own, which cannot reach a server.
        _ => scene::Shape::Unspecified,
    };
    scene::Item {
        shape: shape.into(),
        number: item.number.map(|number| number as i64),
        marked: item.marked,
        changed: item.changed,
        button: item.button.map(button),
    }
}

fn button(button: Button) -> scene::Button {
    scene::Button { target: button.target.to_string(), description: button.description }
}

fn diagram(diagram: Diagram) -> scene::Diagram {
    let [width, height] = diagram.size.map(|pixels| pixels as i32);
    scene::Diagram {
        width,
        height,
        ground: diagram.ground.map(|pixels| pixels as i32),
        links: diagram.links.into_iter().map(link).collect(),
        spots: diagram.spots.into_iter().map(spot).collect(),
        lines: diagram.lines,
    }
}

fn link(Link { from, via, to, arrow, marked, .. }: Link) -> scene::Link {
    scene::Link { start: point(from), via: point(via), end: point(to), arrow, marked }
}

fn spot(spot: Spot) -> scene::Spot {
    let kind = match spot.kind {
        SpotKind::Vertex => scene::SpotKind::Vertex,
        SpotKind::Tokens => scene::SpotKind::Tokens,
        SpotKind::Handle => scene::SpotKind::Handle,
        _ => scene::SpotKind::Unspecified,
    };
    scene::Spot {
        kind: kind.into(),
        at: point(spot.at),
        label: spot.label,
        marked: spot.marked,
        button: spot.button.map(button),
    }
}

fn point([x, y]: Point) -> Option<scene::Point> {
    Some(scene::Point { x: x as i32, y: y as i32 })
}
