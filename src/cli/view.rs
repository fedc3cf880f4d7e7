//! `goldtail view`

use anyhow::Result;
use goldtail::protocol::Summary;
use goldtail::viewer::Viewer;
use std::io::IsTerminal;
use std::path::PathBuf;

/// Look at a game, or a folder of games, in a browser
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  goldtail view game.jsonl\n  goldtail view games --port 9000 --no-open"
)]
pub struct Args {
    /// A log, a request, or a folder of them
    #[arg(value_name = "LOG|DIR")]
    path: PathBuf,
    #[command(flatten)]
    page: Page,
}

#[derive(clap::Args)]
pub struct Page {
    /// The page's port on 127.0.0.1; 0 takes any free one
    #[arg(long, default_value_t = 8090)]
    pub port: u16,
    /// Print the page's address without opening a browser
    #[arg(long)]
    no_open: bool,
}

impl Page {
    pub fn announce(&self, viewer: &Viewer) {
        eprintln!("showing {} until Ctrl-C", viewer.url());
        if !self.no_open
            && std::io::stderr().is_terminal()
            && let Err(error) = open::that_detached(viewer.url())
        {
            eprintln!("cannot open a browser ({error}); open that address yourself");
        }
    }
}

pub fn run(args: &Args) -> Result<()> {
    if !args.path.is_dir() {
        Summary::read(&args.path)?;
    }
    let viewer = Viewer::bind(Some(&args.path), None, args.page.port)?;
    args.page.announce(&viewer);
    viewer.run()
}
