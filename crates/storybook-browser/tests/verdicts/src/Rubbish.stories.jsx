// What this leaves behind makes the page reload before the next file.
export default { title: 'Rubbish', render: () => <p>Hello</p> };

export const PassesLeavingElementsAndCookies = {
  play: () => {
    document.body.append(Object.assign(document.createElement('p'), { id: 'litter' }));
    document.cookie = 'litter=yes';
  },
};
