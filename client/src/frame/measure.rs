//! Times the preparation of a frame: the panels, their triangles, and the board's images.

use std::time::Instant;

use lifeboard_protocol::Command;
use lifeboard_protocol::command::{Paint, Randomize};
use lifeboard_server::{Config, Server};

use crate::action::{BoardAction, CameraAction};
use crate::app::{App, StartOptions};
use crate::redraw::Redraw;
use crate::scene::Scene;
use crate::ui::Interface;

const FRAMES: usize = 200;

struct Bench {
    ctx: egui::Context,
    interface: Interface,
    app: App,
    scene: Scene,
}

impl Bench {
    /// Everything that the window does for a frame, short of handing it to OpenGL. Returns milliseconds.
    fn frame(&mut self, draws_board: bool) -> f64 {
        let started = Instant::now();
        let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1280.0, 800.0)));
        self.app.begin_frame();
        let input = egui::RawInput { screen_rect, ..Default::default() };
        let output =
            self.ctx.run(input, |ctx| super::run(ctx, &mut self.interface, &mut self.app, Vec::new()));
        if draws_board {
            self.scene.compose(self.app.state());
        }
        std::hint::black_box((self.ctx.tessellate(output.shapes, 1.0), self.scene.images()));
        started.elapsed().as_secs_f64() * 1000.0
    }

    /// Until nothing has been asked for a while, so that the view has arrived.
    fn settle(&mut self) {
        let mut quiet_frames = 0;
        while quiet_frames < 30 {
            self.frame(false);
            let state = self.app.state();
            let is_busy = !state.board.is_online() || state.requests.is_awaiting(|_| true);
            quiet_frames = if is_busy { 0 } else { quiet_frames + 1 };
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
    }
}

#[test]
#[ignore = "a measurement, for a release build"]
fn frame_preparation() {
    let mut config = Config::default();
    config.memory = true;
    config.main.size = Some((4096, 4096));
    config.listen.set_port(0);
    let server = Server::start(config).unwrap();
    let (ctx, redraw) = (egui::Context::default(), Redraw::new(|_| {}));
    let start = StartOptions { address: server.address().to_string(), ..StartOptions::default() };
    let interface = Interface::new(&ctx, redraw.clone());
    let mut bench = Bench { ctx, interface, app: App::new(start, None, redraw), scene: Scene::default() };
    bench.app.start();
    bench.settle();
    bench.app.perform(BoardAction::Send(Command::Randomize(Randomize::new().density(0.35).seed(1))));

    for board in ["35% soup", "35% soup, two owners in every tile"] {
        println!("1280x800, on a 4096x4096 {board}\npixels a cell   median ms   worst ms");
        for scale in [0.17, 0.3, 0.48, 0.5, 0.7, 0.8, 1.0, 2.0, 8.0, 64.0] {
            bench.app.perform(CameraAction::SetScale(scale));
            bench.settle();
            let mut times: Vec<f64> =
                (0..if cfg!(debug_assertions) { 1 } else { FRAMES }).map(|_| bench.frame(true)).collect();
            times.sort_by(f64::total_cmp);
            println!("{scale:13} {:11.2} {:10.2}", times[times.len() / 2], times[times.len() - 1]);
            let background = bench
                .scene
                .images()
                .last()
                .unwrap()
                .texels
                .iter()
                .all(|it| it[..3] == bench.app.state().palette.dead);
            assert!(!background, "the soup was not drawn");
        }
        let cells = (0..64 * 64).map(|tile| [tile % 64 * 64, tile / 64 * 64]).collect();
        bench.app.perform(BoardAction::Send(Command::Paint(Paint::new(cells))));
    }
}
