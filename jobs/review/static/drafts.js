// An audit form's entries outlive leaving the page and signing in again. They last as long as the tab, and name no stay.
export function keepDraft(form) {
  const fields = [...form.querySelectorAll("select, input:not([type=hidden])")];
  const property = (field) => (["radio", "checkbox"].includes(field.type) ? "checked" : "value");
  const seen = form.elements.seen.value;
  const store = () => {
    const entries = fields.map((field) => field[property(field)]);
    sessionStorage.setItem(form.dataset.draft, JSON.stringify({ seen, entries }));
  };
  // Once the item has a newer answer, the form shows that one.
  const draft = JSON.parse(sessionStorage.getItem(form.dataset.draft));
  if ("refused" in form.dataset) store();
  else if (draft?.seen === seen && draft.entries.length === fields.length) {
    fields.forEach((field, place) => (field[property(field)] = draft.entries[place]));
  }
  form.addEventListener("input", store);
}
