// Samples from a file or from the text box, and the options with which they are read.

/** `present()` gives the samples. `use(data, notes)` takes new ones. */
function createReader(present, use) {
  /** What the reading options apply to: a file, or text; and what it last gave, if anything. */
  let source = null;
  /** The reading that is under way. */
  let controller = null;
  /** What the box held when it was last filled, or read. */
  let filled = "";

  const controls = () => [...$("reading").querySelectorAll("input, select")];
  const isChosen = (control) => control.value.trim();

  function setSource(next) {
    controller?.abort();
    source = next;
    for (const control of controls()) control.value = "";
    Object.assign($("reading"), { hidden: !source, open: false });
    tell("reading");
  }

  async function upload({ blob, name, editOf }) {
    if (blob.size > PRODUCT.limits.fileBytes) {
      const most = `${PRODUCT.limits.fileBytes >> 20} MB`;
      throw new Error(
        say(
          `the file is over ${most}; give it to \`rosenblatt train\``,
          `文件超过 ${most}；请改用 \`rosenblatt train\``,
        ),
      );
    }
    const options = controls().filter(isChosen);
    return {
      name,
      content: await base64Of(blob),
      options: Object.fromEntries(options.map((control) => [control.name, control.value.trim()])),
      edit_of: editOf && { ...editOf, rows: [] },
      lang: say("en", "zh"),
    };
  }

  async function read() {
    controller?.abort();
    const mine = new AbortController();
    controller = mine;
    $("data").ariaBusy = "true";
    try {
      const { table, notes } = await ask("open", await upload(source), mine);
      if (controller !== mine || mine.signal.aborted) return;
      const edited = source.table ? withEdits(table, source.table, present()) : table;
      if (!edited) {
        throw new Error(
          say(
            "these options give other columns or classes, which have no place for your edits, so the samples are as they were; open the file again to start afresh",
            "这些选项会得到不同的列或类别，无法保留您的修改，因此样本没有改变；如需从头开始，请重新打开文件",
          ),
        );
      }
      source.table = table;
      // Text that has been read gives way to the table that it made.
      if (!source.name) filled = $("text").value;
      tell("reading");
      use({ table: edited, name: edited === table ? source.name : undefined }, notes);
    } catch (error) {
      if (controller === mine && source) tell("reading", error);
    } finally {
      if (controller === mine) $("data").ariaBusy = "false";
    }
  }

  function readText() {
    const [text, table] = [$("text").value, present()];
    if (text.trim() === textOf(table).trim()) return source?.table ? tell("reading") : setSource();
    const isEdit = text.startsWith(textOf({ ...table, rows: [] }));
    const typed = { blob: new Blob([text]), editOf: isEdit ? table : undefined };
    // Options that were chosen to mend the text go on applying to it.
    if (isRefusedText()) source = typed;
    else setSource(typed);
    read();
  }

  const isRefusedText = () => source && !source.name && !source.table;

  buildReadingOptions(() => (isRefusedText() ? readText() : read()));
  $("use-text").onclick = readText;
  $("open").onclick = () => $("file").click();
  $("file").onchange = () => {
    const [file] = $("file").files;
    $("file").value = "";
    if (!file) return;
    setSource({ blob: file, name: file.name });
    read();
  };

  return {
    /** The samples have been replaced by others, from elsewhere. */
    forget: () => setSource(),
    /** Text that has been typed and not yet used, if any. */
    draft: () => ($("text").value === filled ? null : $("text").value),
    showText(table) {
      const text = textOf(table);
      if (text === filled) return;
      filled = text;
      $("text").value = text;
    },
  };
}

function base64Of(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split("base64,")[1] ?? "");
    reader.onerror = () =>
      reject(new Error(say("the file has changed; open it again", "文件已改变；请重新打开")));
    reader.readAsDataURL(blob);
  });
}
