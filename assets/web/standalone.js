// Starts the player in an exported page.
import heading from "./heading.js";
import { carried, sounds } from "./offline.js";
import player from "./player.js";

heading({ parentElement: document.getElementById("heading"), data: carried.heading });
player({ parentElement: document.getElementById("player"), data: { ...carried.player, source: sounds[0], version: 1 } });
