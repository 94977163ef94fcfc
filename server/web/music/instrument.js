// Plays the server's sounds, on an even beat. Times are in seconds, on the sound device's clock.

/** How long the first beat is held back, so that later ones may be this late. */
const FIRST_WAIT = 0.12;
/** A beat that would wait longer belongs to a backlog. */
const LONGEST_WAIT = 0.5;
/** A row's last sound fades over about this long when the row is struck again. */
const CHOKE = 0.004;

/** @typedef {{ rate: number, max_speed: number, rows: { wave: string, bass: string, pan: number }[] }} Sounds */

export class Instrument {
  #context = new AudioContext();
  #limiter = new DynamicsCompressorNode(this.#context, { threshold: -6, knee: 3, ratio: 20, attack: 0.002 });
  /** @type {{ wave: AudioBuffer | null, bass: AudioBuffer | null, pan: number }[]} */
  #rows = [];
  /** @type {Map<number | "bass", GainNode>} */
  #sounding = new Map();
  #last = { generation: NaN, time: -Infinity, speed: 0 };
  maxSpeed = 0;

  constructor() {
    this.#limiter.connect(this.#context.destination);
  }

  get isLoaded() {
    return this.#rows.length > 0;
  }

  close() {
    this.#context.close();
  }

  /** @param {Sounds | null} sounds */
  load(sounds) {
    this.maxSpeed = sounds?.max_speed ?? 0;
    this.#rows = sounds?.rows.map(({ wave, bass, pan }) => ({ wave: bufferOf(wave, sounds.rate), bass: bufferOf(bass, sounds.rate), pan })) ?? [];
  }

  /**
   * @param {number[]} rows From the top.
   * @param {number} generation
   * @param {number} speed 0 for a step by hand.
   */
  play(rows, generation, speed) {
    const time = this.isLoaded && speed <= this.maxSpeed ? this.#timeOf(generation, speed) : null;
    if (time === null) return;
    this.#last = { generation, time, speed };
    const struck = rows.filter((row) => row in this.#rows);
    // As in the window: a full column is about as loud as three rows, and only the lowest chord plays its bass.
    const [level, bass] = [Math.min(Math.sqrt(3 / struck.length), 1), struck.filter((row) => this.#rows[row].bass).at(-1)];
    for (const row of struck) this.#strike(row, this.#rows[row].wave, { level, time, pan: this.#rows[row].pan });
    if (bass !== undefined) this.#strike("bass", this.#rows[bass].bass, { level, time, pan: this.#rows[bass].pan });
  }

  /**
   * It is null for a beat to skip.
   * @param {number} generation
   * @param {number} speed
   */
  #timeOf(generation, speed) {
    const [now, last] = [this.#context.currentTime, this.#last];
    if (speed === 0) return last.speed === 0 && now - last.time < 1 / this.maxSpeed ? null : now;
    const beats = speed === last.speed ? generation - last.generation : NaN;
    const due = last.time + beats / speed;
    if (beats > 0 && due >= now && due < now + LONGEST_WAIT) return due;
    // The count starts again, once the beats that are waiting have been heard.
    return last.time < now + FIRST_WAIT ? now + FIRST_WAIT : null;
  }

  /**
   * @param {number | "bass"} voice
   * @param {AudioBuffer | null} buffer
   * @param {{ level: number, time: number, pan: number }} how
   */
  #strike(voice, buffer, { level, time, pan }) {
    const [source, gain] = [new AudioBufferSourceNode(this.#context, { buffer }), new GainNode(this.#context, { gain: level })];
    this.#sounding.get(voice)?.gain.setTargetAtTime(0, time, CHOKE);
    this.#sounding.set(voice, gain);
    source.connect(gain).connect(new StereoPannerNode(this.#context, { pan })).connect(this.#limiter);
    source.start(time);
  }
}

/**
 * @param {string} encoded Samples of 16 bits, in Base64.
 * @param {number} sampleRate
 */
function bufferOf(encoded, sampleRate) {
  const samples = new Int16Array(Uint8Array.from(atob(encoded), (letter) => letter.charCodeAt(0)).buffer);
  if (samples.length === 0) return null;
  const buffer = new AudioBuffer({ length: samples.length, sampleRate });
  buffer.copyToChannel(Float32Array.from(samples, (sample) => sample / 32_768), 0);
  return buffer;
}
