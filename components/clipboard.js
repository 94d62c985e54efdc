// Copies the text that clipboard.py sends.

export default function ({ data, parentElement }) {
  const button = parentElement.querySelector("button");
  button.textContent = data.label;
  button.onblur = () => (button.textContent = data.label);
  button.onclick = () => {
    // navigator.clipboard is undefined over plain HTTP, which is how a class reaches a laptop.
    const setText = (event) => (event.clipboardData.setData("text/plain", data.text), event.preventDefault());
    addEventListener("copy", setText, true);
    getSelection().selectAllChildren(button); // Safari fires no copy event without a selection
    const isCopied = document.execCommand("copy");
    getSelection().removeAllRanges();
    removeEventListener("copy", setText, true);
    button.textContent = isCopied ? "Copied" : "The browser refused to copy";
  };
}
