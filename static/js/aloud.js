// Reads the score aloud. Only a voice on the phone will do: any other sends the names to its maker.
if (window.speechSynthesis) {
  // Android may name Hebrew by its withdrawn code, and write "hu_HU".
  const languageOf = (voice) => voice.lang.toLowerCase().split(/[-_]/)[0].replace(/^iw$/, "he");

  const ownVoice = () => {
    const voices = speechSynthesis.getVoices().filter((voice) => voice.localService && languageOf(voice) === document.documentElement.lang);
    return voices.find((voice) => voice.default) ?? voices[0];
  };

  const offer = () => document.body.classList.toggle("speaks", !!ownVoice());
  // The voices may load after the page.
  speechSynthesis.addEventListener("voiceschanged", offer);
  offer();

  document.addEventListener("click", ({ target }) => {
    const button = target.closest("#aloud");
    if (!button) return;
    if (speechSynthesis.speaking) return speechSynthesis.cancel();
    const voice = ownVoice();
    if (voice) speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(button.dataset.say), { voice, lang: voice.lang.replace("_", "-") }));
  });
}
