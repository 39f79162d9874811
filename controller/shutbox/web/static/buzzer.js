// Plays the pitches that the box set on its buzzer's pin.

const LAG_SECONDS = 0.06; // room for a note to arrive late and still keep time

export class Buzzer {
  /** @param {() => boolean} isOn */
  constructor(isOn) {
    this.isOn = isOn;
    this.heard = Infinity; // the number of the latest note
    this.offset = -Infinity; // from the box's clock to the browser's, in seconds
    /** @type {{ audio: AudioContext, oscillator: OscillatorNode, volume: GainNode } | null} */
    this.output = null;
  }

  /** A browser allows sound only after a click or a key. */
  wake() {
    if (this.output) return;
    const audio = new AudioContext();
    this.output = { audio, oscillator: new OscillatorNode(audio, { type: "square" }), volume: new GainNode(audio, { gain: 0 }) };
    this.output.oscillator.connect(this.output.volume).connect(audio.destination);
    this.output.oscillator.start();
  }

  /** @param {Note[]} notes */
  play(notes) {
    const fresh = notes.filter(([number]) => number > this.heard);
    this.heard = notes[notes.length - 1]?.[0] ?? 0;
    if (!this.output) return;
    const { audio, oscillator, volume } = this.output;
    for (const [, milliseconds, pitch] of fresh) {
      const ahead = milliseconds / 1000 + this.offset - audio.currentTime;
      if (ahead < 0 || ahead > 0.5) this.offset = audio.currentTime + LAG_SECONDS - milliseconds / 1000;
      const when = milliseconds / 1000 + this.offset;
      if (pitch) oscillator.frequency.setValueAtTime(pitch, when);
      volume.gain.setValueAtTime(pitch && this.isOn() ? 0.015 : 0, when);
    }
  }
}
