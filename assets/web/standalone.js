// Starts the player in an exported page, which carries its data and its sound with it.
import heading from "./heading.js";
import player from "./player.js";

const exported = JSON.parse(document.getElementById("meeting").textContent);
const sound = Uint8Array.from(atob(document.getElementById("sound").textContent), (byte) => byte.charCodeAt(0));
const source = sound.length ? URL.createObjectURL(new Blob([sound], { type: "audio/mp4" })) : null;
heading({ parentElement: document.getElementById("heading"), data: exported.heading });
player({ parentElement: document.getElementById("player"), data: { ...exported.player, source, version: 1 } });
