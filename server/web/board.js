// A board's page: its parts, and what each needs of the others.

import { bindBoardSettings } from "./host/board-settings.js";
import { bindGames } from "./host/games.js";
import { bindInviting } from "./host/inviting.js";
import { Lead } from "./host/lead.js";
import { Play } from "./match/play.js";
import { Music } from "./music/music.js";
import { Drafts } from "./net/drafts.js";
import { tidyAddress } from "./net/identity.js";
import { Mirror } from "./net/mirror.js";
import { Session } from "./net/session.js";
import { Viewport } from "./net/viewport.js";
import { Moments } from "./past/moments.js";
import { bindFiles } from "./patterns/files.js";
import { bindLastSeen } from "./patterns/last-seen.js";
import { Chat } from "./people/chat.js";
import { Company } from "./people/company.js";
import { Following } from "./people/following.js";
import { bindLostWork } from "./people/lost-work.js";
import { Panel } from "./people/panel.js";
import { People } from "./people/people.js";
import { Rights } from "./people/rights.js";
import { Sharing } from "./people/sharing.js";
import { Tools } from "./tools/tools.js";
import { bindKeys } from "./ui/controls.js";
import { bindNews } from "./ui/news.js";
import { bindPace } from "./ui/pace.js";
import { Camera } from "./view/camera.js";
import { Framing } from "./view/framing.js";
import { Scene } from "./view/scene.js";
import { Writing } from "./view/writing.js";

tidyAddress();
/** @type {Session} */
const session = new Session(() => viewport.firstView);
const camera = new Camera();
const drafts = new Drafts(session);
const mirror = new Mirror(session);
const moments = new Moments(session);
const viewport = new Viewport(session, camera, mirror.replica, moments);
const writing = new Writing(session);
const play = new Play(session, camera);
const rights = new Rights(session, moments, play);
const panel = new Panel(session);
new Chat(session, drafts, panel);
const people = new People(session, { onFollow: (player) => following.start(player), onManage: (player) => lead.manage(player) });
const company = new Company(session, people);
const lead = new Lead({ session, camera, panel, people, company, play });
const tools = new Tools({ session, camera, drafts, viewport, rights, play, company, panel });
const framing = new Framing(session.connection, camera, { isDrawing: () => tools.isInUse, focus: () => play.focus });
/** @type {Following} */
const following = new Following({ session, camera, framing, moments, company, people, panel, tools, play });
const music = new Music(session);
new Scene({ session, camera, framing, mirror, moments, viewport, writing, company, drafts, tools, play, music, rights });

bindInviting(session, new Sharing(session, camera, rights));
bindBoardSettings(session);
bindGames(session, play);
bindFiles(session, moments, writing, rights);
bindLastSeen(session, mirror, moments, writing);
bindLostWork(session, moments, rights, play);
bindNews(session, play);
bindPace(session);
bindKeys({
  camera,
  explain: () => rights.explain(),
  drop: () => tools.drop(),
  // Esc leaves one thing at a time.
  cancel: () => tools.cancel() || play.stopWatching() || moments.leave() || following.stop(),
});
session.connection.start();
