// What an exported page carries with it: its data, and an address for each sound, or null.

export const carried = JSON.parse(document.getElementById("meeting").textContent);

export const sounds = document.getElementById("sound").textContent.split(" ").map((encoded) => {
  const bytes = Uint8Array.from(atob(encoded), (byte) => byte.charCodeAt(0));
  return bytes.length ? URL.createObjectURL(new Blob([bytes], { type: "audio/mp4" })) : null;
});
